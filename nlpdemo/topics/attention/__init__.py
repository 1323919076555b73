"""Inside the Transformer: its attention, the gaps that it fills, and a word's many meanings."""
