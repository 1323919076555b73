"""One unit of the sentiment LSTM, token by token, and the verdict so far."""

from collections.abc import Iterator

from nlpdemo.ui.core.jobs import Update
from nlpdemo.ui.core.panel import Panel, text_language
from nlpdemo.ui.core.view import Context, View
from nlpdemo.ui.tabs.networks.inputs import Form


def controls(panel: Panel) -> None:
    panel.bare_text("text", value="The food was good, but the room was dirty.", max_lines=3)


def show(form: Form, context: Context) -> Iterator[Update]:
    from nlpdemo.topics.networks import gates  # it needs torch

    trace = gates.trace(form.text, text_language(form.language))
    rank = context.place("rank", len(trace.units))
    peak = int(trace.values["hidden"][:, trace.units[rank]].argmax())
    at = context.place("token", len(trace.tokens), peak)
    yield {"cell": context.t.render("gates", trace=trace, rank=rank, at=at)}


VIEW = View("gates", 2, Form, show, ["cell"], controls, places=["rank", "token"])
