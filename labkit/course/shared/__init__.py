"""What the checks and drills of several weeks share."""
