"""What words mean: WordNet's senses, and which of them a word has in a sentence."""
