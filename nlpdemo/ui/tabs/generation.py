"""GPT-2 continues a prompt, beside the probabilities of the token that comes next."""

import zlib
from collections.abc import Iterator
from dataclasses import dataclass

import gradio as gr

from nlpdemo import limits
from nlpdemo.errors import InputError
from nlpdemo.generation import decoding
from nlpdemo.generation.sampling import Sampling
from nlpdemo.models import store
from nlpdemo.ui import zero_gpu
from nlpdemo.ui.jobs import View
from nlpdemo.ui.panel import Panel
from nlpdemo.ui.wiring import Context, Wiring

SHOWN_CANDIDATES = 8


@dataclass(frozen=True)
class Form:
    prompt: str
    strategy: str
    temperature: float
    top_k: int
    top_p: float
    no_repeat_ngram: int
    length: int
    seed: str


def build(panel: Panel) -> Wiring:
    panel.main_text("prompt")
    panel.examples()
    with gr.Row():
        with gr.Column(min_width=300):
            panel.field(
                gr.Radio, "strategy", ["sample", "greedy"], container=False, elem_classes="segments"
            )
            panel.output("story")
        with gr.Column(min_width=300):
            panel.output("bars")
    with panel.folded("options"):
        with gr.Row():
            panel.field(gr.Slider, "temperature", minimum=0, maximum=2, step=0.05, value=1.0)
            panel.field(gr.Slider, "top_k", minimum=0, maximum=500, step=1, value=50)
            panel.field(gr.Slider, "top_p", minimum=0, maximum=1, step=0.01, value=0.95)
        with gr.Row():
            panel.field(gr.Slider, "no_repeat_ngram", minimum=0, maximum=6, step=1, value=0)
            panel.field(gr.Slider, "length", minimum=1, maximum=limits.NEW_TOKENS, step=1, value=40)
            panel.field(gr.Textbox, "seed", max_lines=1)
    panel.explanation()
    return Wiring(panel, Form, show)


def show(form: Form, context: Context) -> Iterator[View]:
    t, memory = context.t, context.memory
    if context.redrawing and "shown" in memory:  # a new language must not write a new text
        yield {name: t.render(name, **memory["shown"]) for name in ("story", "bars")}
        return
    memory.pop("shown", None)
    prompt = limits.check_text(form.prompt, limits.MODEL_CHARACTERS)
    # A bar belongs to the prompt that it was drawn for. After an edit, a click only redraws.
    if context.picked and context.picked["after"] == _mark(prompt):
        prompt += context.picked["token"]
        yield {"prompt": limits.check_text(prompt, limits.MODEL_CHARACTERS)}
    temperature = 0 if form.strategy == "greedy" else form.temperature
    sampling = Sampling(temperature, form.top_k, form.top_p, form.no_repeat_ngram)
    seed = _seed(form.seed)
    entry = decoding.find(prompt, "gpt2", None)
    model = store.load(entry, decoding.load_language_model)

    upcoming = decoding.next_tokens(model, prompt, SHOWN_CANDIDATES, sampling, int(form.length))
    shown: dict[str, object] = {
        "mark": _mark(prompt),
        "replacement": entry.name if store.is_replaced("gpt2-en") else None,
        "context": model.context,
        "prompt": prompt,
        "sampling": sampling,
        "upcoming": upcoming,
        "story": None,
    }
    yield {name: t.render(name, **shown) for name in ("story", "bars")}
    memory["shown"] = shown  # only after a yield, which a stopped job does not return from
    if not context.picked:
        for story in zero_gpu.stream(entry, prompt, form.length, sampling, seed):
            yield {"story": t.render("story", **shown | {"story": story})}
            shown["story"] = story


def _seed(typed: str) -> int | None:
    """The box is text because a number box cannot be left empty to mean "any seed"."""
    digits = limits.check_text(typed, limits.WORD_CHARACTERS, allow_blank=True).strip()
    if digits and not (digits.isdecimal() and int(digits) <= decoding.LARGEST_SEED):
        raise InputError("bad_seed", most=decoding.LARGEST_SEED)
    return int(digits) if digits else None


def _mark(prompt: str) -> int:
    return zlib.crc32(prompt.encode())
