"""Cutting text into tokens, and the classic steps that tidy them."""
