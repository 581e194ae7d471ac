"""From a formula and data to a design matrix."""
