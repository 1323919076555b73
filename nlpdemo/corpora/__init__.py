"""Data sets: which have a name, where their rows come from, and how rows are split."""
