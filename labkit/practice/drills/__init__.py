"""What a week's drills.py is written with."""
