"""What Plotly figures share. Their colours suit both the light and the dark page."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

ACCENT, QUIET, GRID = "#8b5cf6", "#7c8799", "rgba(124, 135, 153, 0.25)"
HEIGHT = 350


def blank(note: str = "") -> go.Figure:
    return go.Figure().update_layout(
        template="none",
        height=HEIGHT,
        showlegend=False,
        margin={"l": 8, "r": 8, "t": 8, "b": 28},
        paper_bgcolor="rgba(0,0,0,0)",
        plot_bgcolor="rgba(0,0,0,0)",
        font={"size": 15, "color": QUIET},
        title={"text": note, "font": {"size": 12}, "y": 0.02, "yanchor": "bottom"},
    )


def label_positions(points: Any, words: Sequence[str]) -> list[str]:
    """Put each label on whichever side of its dot is clearest of the labels and dots so far."""
    spots = (points - points.min(axis=0)) / (np.ptp(points, axis=0) + 1e-9)
    taken = [(spot, 0.02) for spot in spots]  # (centre, half its width)
    chosen = []
    for spot, word in zip(spots, words, strict=True):
        half = 0.009 * len(word.encode()) + 0.01
        sides = {
            "top center": (0, 0.075),
            "bottom center": (0, -0.075),
            "middle right": (half + 0.02, 0),
            "middle left": (-half - 0.02, 0),
        }
        overlap = {
            side: sum(
                np.maximum([half + width, 0.075] - abs(spot + shift - centre), 0).prod()
                for centre, width in taken
            )
            for side, shift in sides.items()
        }
        chosen.append(min(overlap, key=overlap.__getitem__))
        taken.append((spot + sides[chosen[-1]], half))
    return chosen
