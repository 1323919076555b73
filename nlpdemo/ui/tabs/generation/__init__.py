"""Language models from counting to GPT-2: what each writes, expects, and finds surprising."""

import csv
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import gradio as gr

from nlpdemo import limits
from nlpdemo.data.sources import SAMPLES
from nlpdemo.models.tasks import GENERATE
from nlpdemo.topics.generation import beams, decoding, ngram
from nlpdemo.ui.core.jobs import View
from nlpdemo.ui.core.panel import Fields, Panel
from nlpdemo.ui.core.wiring import Context, Wiring
from nlpdemo.ui.tabs.generation import others, writing
from nlpdemo.ui.tabs.generation.request import WRITING, Form, Parts, Request

VIEWS = {
    "write": writing.write,
    "compare": others.compare,
    "surprise": others.surprise,
    "beams": others.beams,
    "chat": others.chat,
}
OUTPUTS = ("story", "bars", "wide", "counts")
SAMPLING = {"strategy", "temperature", "top_k", "top_p", "no_repeat_ngram", "length", "seed"}


def build(panel: Panel) -> Wiring:
    with gr.Row(elem_classes="toolbar"):
        panel.segments("view", list(VIEWS))
        panel.segments("model", GENERATE.models, "for-one-model")
        panel.segments("strategy", ["sample", "greedy"], "for-sampling")
    panel.main_text("prompt")
    panel.examples()
    with gr.Row(elem_classes="for-write"):
        with gr.Column(min_width=300):
            panel.output("story")
        with gr.Column(min_width=300):
            panel.output("bars")
    panel.output("wide")
    with gr.Row(elem_classes="for-beams"):
        panel.field(gr.Slider, "width", minimum=1, maximum=beams.WIDEST, step=1, value=3)
        panel.field(gr.Slider, "depth", minimum=1, maximum=beams.DEEPEST, step=1, value=6)
    with gr.Column(elem_classes="for-chat"):
        _rules(panel)
    panel.output("counts")
    with panel.folded("ngram_options"):
        panel.field(gr.Radio, "source", ["built_in", "own"])
        panel.field(gr.Textbox, "corpus", lines=3, max_lines=6, elem_classes="for-own")
        with gr.Row():
            panel.field(gr.Slider, "n", minimum=1, maximum=ngram.LONGEST, step=1, value=3)
            panel.field(gr.Radio, "smoothing", ngram.SMOOTHINGS)
        panel.button("count")
    with panel.folded("options"):
        with gr.Row():
            panel.field(gr.Slider, "temperature", minimum=0, maximum=2, step=0.05, value=1.0)
            panel.field(gr.Slider, "top_k", minimum=0, maximum=500, step=1, value=50)
            panel.field(gr.Slider, "top_p", minimum=0, maximum=1, step=0.01, value=0.95)
        with gr.Row():
            panel.field(gr.Slider, "no_repeat_ngram", minimum=0, maximum=6, step=1, value=0)
            panel.field(gr.Slider, "length", minimum=1, maximum=limits.NEW_TOKENS, step=1, value=40)
            panel.field(gr.Textbox, "seed", max_lines=1)
        panel.language_field()
    panel.explanation()
    return Wiring(
        panel, Form, show, writes=["prompt"], uses=uses, as_shown=with_seed, place_of=place_of
    )


def uses(fields: Fields) -> set[str]:
    view, unused = fields["view"], set[str]()
    if view != "chat":
        unused |= {"rules"}
    if view != "beams":
        unused |= {"width", "depth"}
    if view == "compare":
        unused |= {"model"}
    elif fields["model"] != "ngram":
        unused |= {"source", "corpus", "n", "smoothing"}
    if fields["source"] != "own":
        unused |= {"corpus"}
    if view not in WRITING:
        unused |= SAMPLING
    return fields.keys() - unused


def place_of(context: Context) -> dict[str, Any]:
    """A text that is still being written is shared whole, as it is about to be."""
    place, job = context.memory.get("place", {}), context.state.jobs.get("main")
    return _unstopped(place) if job and not job.stopped else place


def _unstopped(place: dict[str, Any]) -> dict[str, Any]:
    return {name: x for name, x in place.items() if name != "stopped" and x is not None}


def with_seed(form: Form, context: Context) -> Form:
    """An empty seed box meant the seed that was drawn for the text on the page."""
    return replace(form, seed=(form.seed or "").strip() or str(context.memory.get("seed", "")))


def _rules(panel: Panel) -> None:
    header, *rows = csv.reader((SAMPLES / "rules.csv").read_text("utf-8").splitlines())
    panel.field(
        gr.Dataframe,
        "rules",
        runs=False,
        value=rows,
        headers=header,
        type="array",
        datatype="str",
        column_count=3,
        column_widths=["20%", "36%", "44%"],
        interactive=True,
        wrap=True,
        buttons=[],
    )


def show(form: Form, context: Context) -> Iterator[View]:
    """A view yields templates with their values, so that a new language needs no new text."""
    t, memory = context.t, context.memory
    again = context.redrawing and memory.get("form") == form
    if again and not context.interrupting:
        yield {name: t.render(template, **x) for name, (template, x) in memory["drawn"].items()}
        return
    if again:  # cut short by a new language, it starts anew
        context = replace(context, picked=_unstopped(memory["place"]))
    same_seed = "seed" in memory and (context.redrawing or "at" in context.picked)
    request = Request(form, context, memory["seed"] if same_seed else decoding.new_seed())
    drawn, blank = Parts(), dict.fromkeys(OUTPUTS, "")
    for parts in VIEWS[limits.check_choice("view", form.view, VIEWS)](request):
        yield blank | {
            name: t.render(part[0], **part[1]) if isinstance(part, tuple) else part
            for name, part in parts.items()
        }
        # Only after a yield, where a job that was replaced ends.
        drawn |= {name: part for name, part in parts.items() if isinstance(part, tuple)}
        blank = {}
        memory |= {"form": request.form, "seed": request.seed, "drawn": drawn}
        memory["place"] = dict(request.place)
