"""The page. Only this package imports Gradio or Plotly."""
