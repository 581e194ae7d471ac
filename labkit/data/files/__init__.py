"""The steps of `lk.read`: from a path to a grid of cells, to a table, to typed columns."""
