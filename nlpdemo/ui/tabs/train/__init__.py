"""Train text classifiers on a table, look into each, compare them, and take one away."""

from dataclasses import replace
from functools import partial
from typing import Any

import gradio as gr

from nlpdemo import limits
from nlpdemo.data import classroom
from nlpdemo.topics.classification.bag import LONGEST_NGRAM
from nlpdemo.topics.classification.features import UNITS
from nlpdemo.topics.classification.protocol import BAG_MODELS, SEQUENCE_MODELS
from nlpdemo.topics.experiments.comparisons import COMPARISONS
from nlpdemo.topics.experiments.recipe import FEATURES, MODELS, NEURAL, Recipe
from nlpdemo.ui.core.panel import Panel
from nlpdemo.ui.core.wiring import Action, Wiring
from nlpdemo.ui.tabs.train import actions, own_files
from nlpdemo.ui.tabs.train.bench import OWN

_TOGGLE_PASTING = "() => { document.getElementById('tab-train').toggleAttribute('data-pasting') }"
_SAVE = "() => document.querySelector('#train-download a[download]')?.click()"


def build(panel: Panel) -> Wiring:
    with gr.Row(elem_classes="toolbar"):
        sources = [*classroom.offered(), OWN]
        data = panel.field(
            gr.Dropdown, "data", sources, runs=False, container=False, filterable=False
        )
        upload, open_paste = panel.upload("upload"), panel.action_button("open_paste")
        panel.field(
            gr.Radio,
            "model",
            MODELS,
            runs=False,
            value=Recipe.model,
            container=False,
            elem_classes="segments",
        )
        panel.button("run")
    with gr.Row(elem_classes="ask pasting"):
        box: dict[str, Any] = {
            "lines": 4,
            "max_lines": 6,
            "container": False,
            "elem_id": "train-pasted",
        }
        pasted, paste = (
            panel.page.add(gr.Textbox, "train.pasted", **box),
            panel.action_button("paste"),
        )
    panel.examples()
    panel.output("file", pickable=False)
    with gr.Row():
        with gr.Column(scale=5, min_width=300):
            panel.output("result")
        with gr.Column(scale=2, min_width=300, elem_classes="with-curves"):
            panel.plot("curves")
    panel.output("examples")
    with panel.folded("options"):
        _settings(panel)
    with gr.Row(elem_classes="ask"):
        attempt = panel.field(gr.Textbox, "attempt", runs=False, max_lines=1, container=False)
        classify = panel.action_button("classify", variant="primary")
    panel.output("working")
    panel.output("about")
    panel.text("subheading")
    with gr.Row(elem_classes="examples"):
        comparisons = {
            name: panel.action_button(f"compare_{name}", size="sm") for name in COMPARISONS
        }
    with gr.Row():
        with gr.Column(scale=3, min_width=300):
            panel.output("runs")
        with gr.Column(scale=2, min_width=300):
            panel.plot("ranking")
    with gr.Row(elem_classes="keep"):
        save, load = panel.action_button("save"), panel.upload("load")
        label = panel.upload("label")
    panel.output("download", pickable=False)
    panel.explanation()

    # Training has a lane of its own, so that the visitor can look around meanwhile.
    wiring = Wiring(panel, Action(), Action(actions.train, "training"), upgrade)
    for name, button in comparisons.items():
        wiring.on([button.click], Action(partial(actions.compare, name), "training"))
    wiring.on([attempt.submit, classify.click], Action(actions.try_text, tells="working"))
    wiring.on([data.input], Action(actions.choose_data, "data", clears=["about"]))
    own_data = Action(own_files.take_upload, "data", draws=["about", "file", "data"])
    wiring.on([upload.upload], own_data, given=upload)
    wiring.on_pick(["file"], replace(own_data, work=own_files.change_table))
    wiring.on([paste.click], replace(own_data, work=own_files.take_pasted), given=pasted)
    open_paste.click(None, js=_TOGGLE_PASTING, api_visibility="private")
    wiring.on([load.upload], Action(own_files.load_model, "keep", tells="download"), given=load)
    labelling = Action(own_files.label_file, "labelling", tells="download")
    for event in (
        wiring.on([save.click], Action(own_files.save_model, "keep", tells="download")),
        wiring.on([label.upload], labelling, given=label),
        wiring.on_pick(["download"], labelling),
    ):
        event.then(None, js=_SAVE, api_visibility="private")
    return wiring


def upgrade(fields: dict[str, Any]) -> dict[str, Any]:
    """The tab opens with class weights, but a lesson step has them only if it says so."""
    return {"class_weights": False} | fields


def _settings(panel: Panel) -> None:
    def setting(kind: object, name: str, choices: tuple[str, ...] = (), **more: object) -> None:
        options = {"value": getattr(Recipe, name), "min_width": 200} | more
        panel.field(kind, name, choices, runs=False, **options)

    with gr.Row():
        with panel.shown_if(model=BAG_MODELS):
            setting(gr.Radio, "features", FEATURES)
            setting(gr.Radio, "unit", UNITS)
            setting(gr.Slider, "ngrams", minimum=1, maximum=LONGEST_NGRAM, step=1)
        setting(gr.Number, "vocabulary", step=1000)
    with panel.shown_if(model=NEURAL), panel.row():
        setting(gr.Number, "learning_rate", step=0.001)
        setting(gr.Slider, "hidden", minimum=1, maximum=limits.HIDDEN_UNITS, step=1)
        setting(gr.Slider, "epochs", minimum=0, maximum=limits.EPOCHS, step=1, value=0)
    with gr.Row():
        setting(gr.Checkbox, "class_weights")
        with panel.shown_if(model=SEQUENCE_MODELS):
            setting(gr.Checkbox, "pretrained")
        with panel.shown_if(model=["rnn", "gru", "lstm"]):
            setting(gr.Checkbox, "bidirectional")
        setting(gr.Number, "seed")
    panel.button("run_again")
