"""Users' files, annotated sentences, the registry of data sets, and splits."""
