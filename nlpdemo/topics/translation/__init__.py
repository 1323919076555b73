"""Translation by encoder-decoders, from a GRU to a Transformer, and BLEU."""
