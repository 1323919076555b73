"""TF-IDF: documents as weighted counts of their words."""
