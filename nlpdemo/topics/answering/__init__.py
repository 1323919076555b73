"""Question answering: the answer as a span of a passage, or written from several passages."""
