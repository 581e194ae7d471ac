"""One file of questions a week, named week04.py and so on."""
