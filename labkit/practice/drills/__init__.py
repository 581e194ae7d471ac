"""The kinds of problem that `drill` sets: one file a teaching week, named week04.py and so on."""
