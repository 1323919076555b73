"""Word vectors: neighbours, analogies, and maps of them."""
