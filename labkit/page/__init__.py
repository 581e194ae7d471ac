"""What every result is shown with: tables, wording, figures, refusals and the generics."""
