"""One folder a subject: its numbers, its sentences (in `*_words.py`) and its pictures (in `*_plots.py`)."""
