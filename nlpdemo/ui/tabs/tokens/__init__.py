"""How a text becomes tokens."""

from collections.abc import Iterator

import gradio as gr

from nlpdemo import limits
from nlpdemo.text.segmentation import MODES
from nlpdemo.topics.tokenization import pipeline
from nlpdemo.ui.core.jobs import View
from nlpdemo.ui.core.panel import Fields, Panel
from nlpdemo.ui.core.wiring import Context, Wiring
from nlpdemo.ui.tabs.tokens import views
from nlpdemo.ui.tabs.tokens.views import Form

VIEWS = {"compare": views.compare, "merges": views.learn_merges, "lattice": views.find_words}


def build(panel: Panel) -> Wiring:
    with gr.Row(elem_classes="toolbar"):
        panel.segments("view", list(VIEWS))
    panel.main_text("text")
    panel.examples()
    with gr.Row(elem_classes="for-merges"):
        panel.stepper("merges", limits.MERGES, value=3)
    panel.output("chips")
    with panel.folded("options"):
        with gr.Row():
            panel.field(gr.Radio, "mode", MODES, scale=2)
            panel.field(gr.Checkbox, "hmm", value=True)
        with gr.Row():
            panel.field(gr.Textbox, "dictionary", max_lines=1)
            panel.language_field()
    panel.output("stages")
    with panel.folded("pipeline_options"):
        with gr.Row():
            panel.field(gr.CheckboxGroup, "steps", pipeline.STEPS, value=list(pipeline.STEPS))
            panel.field(gr.Checkbox, "drop_negations")
        with gr.Row():
            panel.field(gr.Radio, "unit", pipeline.UNITS)
            panel.field(gr.Slider, "n", minimum=1, maximum=pipeline.LONGEST_NGRAM, step=1, value=2)
    panel.explanation()
    return Wiring(panel, Form, show, writes=["merges"], places=["sentence"], uses=uses)


def uses(fields: Fields) -> set[str]:
    own = {"merges": {"merges"}, "lattice": {"dictionary"}}
    return {"view", "text", *own.get(fields["view"], fields.keys() - {"merges"})}


def show(form: Form, context: Context) -> Iterator[View]:
    return VIEWS[limits.check_choice("view", form.view, VIEWS)](form, context)
