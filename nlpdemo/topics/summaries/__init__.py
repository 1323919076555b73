"""Summaries: the first sentences, TextRank and T5, and ROUGE to score them."""
