"""One text under four tokenizers, and then through the preprocessing pipeline."""

from collections.abc import Iterator
from dataclasses import dataclass

import gradio as gr

from nlpdemo import api, limits
from nlpdemo.text.patterns import split_list
from nlpdemo.text.segmentation import MODES
from nlpdemo.tokenization import pipeline
from nlpdemo.tokenization.tokenizers import TOKENIZERS, Tokenization, group_bytes
from nlpdemo.ui.jobs import View
from nlpdemo.ui.panel import Panel, text_language
from nlpdemo.ui.wiring import Context, Wiring

SHOWN = 200  # chips in a box; the counts always cover the whole text


@dataclass(frozen=True)
class Form:
    text: str
    mode: str
    hmm: bool
    dictionary: str
    language: str
    steps: list[str]
    drop_negations: bool
    unit: str
    n: int


def build(panel: Panel) -> Wiring:
    panel.main_text("text")
    panel.examples()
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
    return Wiring(panel, Form, show)


def show(form: Form, context: Context) -> Iterator[View]:
    entries = limits.check_text(form.dictionary, limits.MODEL_CHARACTERS, allow_blank=True)
    dictionary = split_list(entries)

    def cut(tokenizer: str, mode: str = form.mode) -> Tokenization:
        language = text_language(form.language)
        return api.tokenize(form.text, tokenizer, language, mode, form.hmm, dictionary)

    def chips() -> str:
        groups = {name: group_bytes(result.tokens) for name, result in results.items()}
        return context.t.render("tokens", form=form, results=results, groups=groups, most=SHOWN)

    # The first two need no download, so they show even if the others' vocabularies cannot come.
    results = {name: cut(name) for name in TOKENIZERS[:2]}
    words = results["word"] if form.mode == "precise" else cut("word", "precise")
    stages = pipeline.preprocess([w.text for w in words.tokens], form.steps, form.drop_negations)
    n = limits.check_integer("n", form.n, 1, pipeline.LONGEST_NGRAM)
    ngrams = pipeline.ngrams(stages[-1].tokens, n, form.unit)
    drawn = context.t.render(
        "pipeline", stages=stages, ngrams=ngrams, n=n, unit=form.unit, most=SHOWN
    )
    yield {"chips": chips(), "stages": drawn}
    results |= {name: cut(name) for name in TOKENIZERS[2:]}
    yield {"chips": chips()}
