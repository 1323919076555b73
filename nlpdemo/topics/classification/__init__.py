"""Text classifiers behind one protocol, from naive Bayes to BERT, and the words that drive each."""
