"""The parts of `labkit review`: the handed-in files, what is counted in them, and the page to project."""
