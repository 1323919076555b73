"""Plotly figures of training: one run's curves, and many runs' scores."""

from collections.abc import Mapping, Sequence

import plotly.graph_objects as go

from nlpdemo.topics.experiments.recipe import Recipe
from nlpdemo.topics.experiments.trained import Point, TrainedClassifier
from nlpdemo.ui.core.plots import ACCENT, GRID, QUIET, blank
from nlpdemo.ui.core.strings import Strings

_LEGEND = {"orientation": "h", "x": 0.5, "xanchor": "center", "y": 1, "yanchor": "bottom"}
_AXIS = {"gridcolor": GRID, "zeroline": False, "fixedrange": True, "title_font_size": 13}
_LINES = {"training": {"color": QUIET, "dash": "dot"}, "validation": {"color": ACCENT}}


def curves(points: Sequence[Point], best: int, recipe: Recipe, t: Strings) -> go.Figure:
    """Loss above and accuracy below, with a line through the point whose weights are kept."""
    figure, positions = blank(), [point.position for point in points]
    for measure, axis in (("loss", "y2"), ("accuracy", "y")):
        for rows, line in _LINES.items():
            figure.add_scatter(
                x=positions,
                y=[getattr(point, f"{rows}_{measure}") for point in points],
                yaxis=axis,
                name=t(f"train.{rows}"),
                legendgroup=rows,
                showlegend=measure == "loss",
                mode="lines+markers" if len(points) < 15 else "lines",
                line=line,
                hovertemplate="%{y:.3f}",
            )
    kept = positions[best]
    figure.add_shape(
        type="line", x0=kept, x1=kept, y0=0, y1=1, yref="paper", line={"color": QUIET, "width": 1}
    )
    figure.add_annotation(
        x=kept,
        y=0.5,
        yref="paper",
        text=t("train.kept"),
        showarrow=False,
        xanchor="right" if kept > positions[-1] / 2 else "left",
    )
    unit = t("train.iterations" if recipe.model == "logistic" else "train.epochs.label")
    return figure.update_layout(
        height=380,
        font={"size": 13},
        showlegend=True,
        legend=_LEGEND,
        margin={"t": 30, "l": 66, "b": 48},
        xaxis=_AXIS | {"title_text": unit, "rangemode": "tozero"},
        yaxis=_AXIS | {"title_text": t("train.accuracy"), "domain": [0, 0.45], "tickformat": ".0%"},
        yaxis2=_AXIS | {"title_text": t("train.loss"), "domain": [0.55, 1], "rangemode": "tozero"},
    )


def runs(trained: Mapping[int, TrainedClassifier], t: Strings) -> go.Figure:
    """A row for each run, the newest first, as in the table."""
    figure, names = blank(), [f"#{number}" for number in trained]
    results = [run.evaluation for run in trained.values()]
    for key, values, symbol, colour in [
        ("baseline", [result.baseline for result in results], "line-ns-open", QUIET),
        ("balanced", [result.balanced_accuracy for result in results], "diamond-open", QUIET),
        ("accuracy", [result.accuracy for result in results], "circle", ACCENT),
    ]:
        errors = [result.standard_error for result in results] if key == "accuracy" else None
        figure.add_scatter(
            x=values,
            y=names,
            name=t(f"train.{key}"),
            mode="markers",
            marker={
                "symbol": symbol,
                "color": colour,
                "size": 11,
                "line": {"width": 2, "color": colour},
            },
            error_x={"array": errors, "color": ACCENT, "width": 0, "visible": bool(errors)},
            hovertemplate="%{x:.1%}",
        )
    return figure.update_layout(
        height=130 + 30 * len(names),
        font={"size": 13},
        showlegend=True,
        legend=_LEGEND,
        margin={"t": 50, "l": 44},
        xaxis=_AXIS | {"tickformat": ".0%"},
        yaxis=_AXIS | {"type": "category"},
    )
