"""The LSTM's verdict beside BERT's, the words that drove each, and how they do on test data."""

from typing import Any

import gradio as gr

from nlpdemo import limits
from nlpdemo.text.sentences import filled_lines
from nlpdemo.ui.core.panel import Panel
from nlpdemo.ui.core.uploads import IntoBox
from nlpdemo.ui.core.wiring import Wiring


def build(panel: Panel) -> Wiring:
    upload = panel.main_text("text", upload=True)
    panel.examples()
    panel.view_switch("read_as")
    panel.own_controls()
    panel.output("file", pickable=False)
    panel.output("verdicts")
    panel.output("scoreboard")
    with panel.folded("options"):
        panel.field(gr.Checkbox, "neutral", value=True)
        panel.language_field()
    panel.explanation()
    wiring = Wiring(panel, upgrade=upgrade)
    room = (limits.SENTIMENT_LINES, limits.MODEL_CHARACTERS)
    return IntoBox("text", *room, also={"read_as": "lines"}).wire(wiring, upload)


def upgrade(fields: dict[str, Any]) -> dict[str, Any]:
    """In a link or a lesson that does not say how to read them, several lines are several texts."""
    return {"read_as": "lines" if filled_lines(fields.get("text") or "")[1:] else "one"} | fields
