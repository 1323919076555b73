"""The page. Only this package imports Gradio or Plotly."""

import gc

# Importing Gradio and loading dictionaries make millions of objects that stay. At its usual pace
# the collector would go through them again and again, for a fifth of the start-up.
gc.set_threshold(100_000)
