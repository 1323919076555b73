"""A tag for each word: named entities and parts of speech, from counting to BERT."""
