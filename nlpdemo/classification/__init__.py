"""Sentiment: an LSTM and a BERT behind one protocol, and the words that drove each."""
