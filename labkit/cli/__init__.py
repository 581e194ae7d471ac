"""The `labkit` command: start the course, and maintain its notebooks."""
