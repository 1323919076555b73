"""Maps of word vectors."""

from collections.abc import Callable, Collection, Sequence
from html import escape
from typing import Any

import numpy as np
import plotly.graph_objects as go

from nlpdemo.topics.vectors.projection import WordMap
from nlpdemo.topics.vectors.space import ScoredWord
from nlpdemo.topics.vectors.storage import Matrix
from nlpdemo.ui.core.plots import ACCENT, GRID, HEIGHT, QUIET, blank, label_positions
from nlpdemo.ui.core.strings import Strings

TAIL_EPOCHS = 2
# The solid map opens nearly facing the flat one's plane, in which the words are most spread out.
_VIEW: dict[str, Any] = {
    "aspectratio": {"x": 1.9, "y": 1, "z": 0.7},
    "camera": {"eye": {"x": 0.35, "y": -0.45, "z": 1.6}, "up": {"x": 0, "y": 1, "z": 0}},
}


def word_map(
    chart: WordMap,
    inputs: Collection[str],
    answer: str | None,
    arrows: Sequence[tuple[str, str]],
    spelt: Callable[[str], str],
    t: Strings,
) -> go.Figure:
    """The visitor's words are diamonds, and they and the answer are in bold."""
    words, points = list(chart.points), np.array(list(chart.points.values()))
    stressed = [word in inputs or word == answer for word in words]
    labels = [escape(spelt(word), quote=False) for word in words]
    solid = points.shape[1] == 3
    dots = (go.Scatter3d if solid else go.Scatter)(
        **dict(zip("xyz", points.T.tolist(), strict=False)),
        mode="markers+text",
        text=[f"<b>{x}</b>" if bold else x for x, bold in zip(labels, stressed, strict=True)],
        textposition="top center" if solid else label_positions(points, words),
        hoverinfo="text",
        marker={
            "size": 5 if solid else 10,
            "color": [ACCENT if bold else QUIET for bold in stressed],
            "symbol": ["diamond" if word in inputs else "circle" for word in words],
        },
    )
    figure = _figure(dots, t("vectors.map_note", n=points.shape[1], kept=chart.variance_kept))
    for start, end in ((chart.points[a], chart.points[b]) for a, b in arrows if a != b):
        (_solid_arrow if solid else _flat_arrow)(figure, start.tolist(), end.tolist())
    bare = {"showticklabels": False, "zeroline": False, "gridcolor": GRID, "title": ""}
    if solid:
        scene = {f"{name}axis": bare | {"showbackground": False} for name in "xyz"}
        return figure.update_layout(scene=scene | _VIEW)
    low, high = points.min(axis=0), points.max(axis=0)
    margin = 0.2 * (high - low) + 0.01
    figure.update_xaxes(bare, range=[low[0] - margin[0], high[0] + margin[0]])
    return figure.update_yaxes(bare, range=[low[1] - margin[1], high[1] + margin[1]])


def trails(words: Sequence[str], paths: Matrix, epoch: int, t: Strings) -> go.Figure:
    """Each word after an epoch, with a tail back through the few before."""
    tails = paths[max(epoch - TAIL_EPOCHS, 0) : epoch + 1]
    gaps = np.full_like(tails[:1], np.nan)
    x, y = np.concatenate([tails, gaps]).transpose(2, 1, 0).reshape(2, -1)
    figure = blank(t("vectors.trail_note", n=len(words), epoch=epoch))
    figure.add_scatter(x=x, y=y, mode="lines", line={"color": GRID, "width": 2}, hoverinfo="skip")
    figure.add_scatter(
        **dict(zip("xy", paths[epoch].T.tolist(), strict=True)),
        mode="markers+text",
        text=[escape(word, quote=False) for word in words],
        textposition=label_positions(paths[epoch], words),
        textfont={"size": 13},
        hoverinfo="text",
        marker={"size": 8, "color": ACCENT},
    )
    bare = {"showticklabels": False, "zeroline": False, "showgrid": False}
    reach = 1.2 * np.maximum(np.abs(paths[-1]).max(axis=0), 0.6)
    figure.update_xaxes(bare, range=[-reach[0], reach[0]])
    return figure.update_yaxes(bare, range=[-reach[1], reach[1]])


def axis(
    rows: Sequence[ScoredWord], start: str, end: str, spelt: Callable[[str], str]
) -> go.Figure:
    """Each word on a row of its own, to the left or right of zero."""
    dots = go.Scatter(
        x=[row.score for row in rows],
        y=list(range(len(rows))),
        mode="markers+text",
        text=[escape(spelt(row.word), quote=False) for row in rows],
        textposition=["middle right" if row.score > 0 else "middle left" for row in rows],
        hovertemplate="%{text}: %{x:.3f}<extra></extra>",
        marker={"size": 10, "color": ACCENT},
    )
    reach = 1.7 * max(abs(row.score) for row in rows) + 0.01
    title = escape(f"← {start}      {end} →", quote=False)
    figure = _figure(dots).update_layout(height=max(HEIGHT, 20 * len(rows)), margin={"b": 60})
    figure.update_xaxes(range=[-reach, reach], title=title, gridcolor=GRID, zerolinecolor=QUIET)
    return figure.update_yaxes(visible=False)


def _figure(trace: Any, note: str = "") -> go.Figure:
    return blank(note).add_trace(trace)


def _flat_arrow(figure: go.Figure, start: list[float], end: list[float]) -> None:
    figure.add_annotation(
        x=end[0], y=end[1], ax=start[0], ay=start[1], axref="x", ayref="y", text="",
        arrowcolor=ACCENT, arrowwidth=2, arrowhead=2, standoff=7, startstandoff=7,
    )  # fmt: skip


def _solid_arrow(figure: go.Figure, start: list[float], end: list[float]) -> None:
    x, y, z = zip(start, end, strict=True)
    line = {"color": ACCENT, "width": 4}
    figure.add_scatter3d(x=x, y=y, z=z, mode="lines", line=line, hoverinfo="skip")
    u, v, w = ([b - a] for a, b in (x, y, z))
    figure.add_cone(
        x=x[1:], y=y[1:], z=z[1:], u=u, v=v, w=w, anchor="tip", sizemode="absolute", sizeref=0.06,
        colorscale=[[0, ACCENT], [1, ACCENT]], showscale=False, hoverinfo="skip",
    )  # fmt: skip
