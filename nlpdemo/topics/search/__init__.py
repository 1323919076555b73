"""Search: TF-IDF, BM25 and sentence vectors rank the same passages."""
