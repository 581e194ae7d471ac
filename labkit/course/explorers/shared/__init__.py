"""The numbers and panels that several explorers share."""
