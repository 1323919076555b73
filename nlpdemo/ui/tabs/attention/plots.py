"""The map of one word's vectors in several sentences."""

import numpy as np
import plotly.graph_objects as go

from nlpdemo.topics.attention.senses import Senses
from nlpdemo.ui.core.plots import ACCENT, GRID, QUIET, blank, label_positions
from nlpdemo.ui.core.strings import Strings


def senses(result: Senses, t: Strings) -> go.Figure:
    """Two panels, since the static vector and BERT's live in different spaces."""
    numbers = [str(number) for number in range(1, len(result.points) + 1)]
    dots = {"mode": "markers+text", "hoverinfo": "text", "cliponaxis": False}
    figure = blank(t("attention.map_kept", kept=result.variance_kept))
    x, y = result.points.T.tolist()
    places = label_positions(result.points, numbers)
    figure.add_scatter(
        x=x, y=y, text=numbers, textposition=places, marker={"size": 11, "color": ACCENT}, **dots
    )
    every = f"1–{numbers[-1]}"
    figure.add_scatter(
        x=[0],
        y=[0],
        xaxis="x2",
        yaxis="y2",
        text=[every],
        textposition="top center",
        marker={"size": 13, "color": QUIET, "symbol": "diamond"},
        **dots,
    )
    for name, at in (("static", 0.11), ("contextual", 0.64)):
        figure.add_annotation(
            text=t(f"attention.{name}"),
            x=at,
            y=1,
            xref="paper",
            yref="paper",
            xanchor="center",
            yanchor="bottom",
            showarrow=False,
        )
    bare = {"showticklabels": False, "zeroline": False, "gridcolor": GRID, "fixedrange": True}
    reach = 1.25 * np.abs(result.points).max() + 1e-3
    return figure.update_layout(
        margin={"t": 34},
        xaxis=bare | {"domain": [0.28, 1], "range": [-reach, reach]},
        yaxis=bare | {"range": [-reach, reach]},
        xaxis2=bare | {"domain": [0, 0.22], "anchor": "y2"},
        yaxis2=bare | {"anchor": "x2"},
    )
