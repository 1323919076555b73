"""Parts of speech, dependency trees and phrase-structure trees, by networks and by rules."""

from typing import Any

import gradio as gr

from nlpdemo.data.sources import sample_text
from nlpdemo.ui.core.panel import Panel
from nlpdemo.ui.core.wiring import Wiring


def build(panel: Panel) -> Wiring:
    panel.views_and_inputs()
    panel.examples(by_view=True)
    for output in ("arcs", "steps"):
        panel.output(output, runs=["arcs"])
    for output in ("taggers", "brackets", "result", "chart"):
        panel.output(output)
    with panel.folded("options"):
        panel.field(gr.Textbox, "rules", value=sample_text("chunks"), lines=6, max_lines=10)
        panel.button("apply")
        panel.field(gr.Radio, "tagger", ["neural", "classic"])
    with gr.Row(elem_classes="ask"):
        panel.field(gr.Textbox, "pcfg", value=sample_text("pcfg-en"), lines=9, max_lines=16)
        panel.button("parse")
    panel.output("legend")
    with panel.folded("language_options"):
        panel.language_field()
    panel.explanation()
    return Wiring(panel, upgrade=upgrade)


def upgrade(fields: dict[str, Any]) -> dict[str, Any]:
    """A link or a lesson that names no view is for the rules, on the CRF's or jieba's tags."""
    return fields if "view" in fields else {"view": "phrases", "tagger": "classic"} | fields
