"""Text generation: a language model, the filters on its output, and the loop between."""
