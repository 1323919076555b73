"""Every head of BERT or GPT-2, and the arithmetic for one pair of tokens."""

from collections.abc import Iterator
from dataclasses import dataclass

from nlpdemo import limits
from nlpdemo.text.language import model_language
from nlpdemo.topics.attention import reading
from nlpdemo.topics.attention.heads import Attention
from nlpdemo.ui.core.cache import cached
from nlpdemo.ui.core.jobs import Update
from nlpdemo.ui.core.panel import Panel, text_language
from nlpdemo.ui.core.view import Context, View
from nlpdemo.ui.tabs.attention.thumbnails import thumbnails

SHOWN_TOKENS = 32
SHOWN_NUMBERS = 3  # of each vector
PLACE = ("layer", "head", "query", "key")


@dataclass(frozen=True)
class Form:
    model: str
    text: str
    language: str


@dataclass
class Inspected:
    """The model runs once for a text. A click on another head or pair only draws again."""

    last: tuple[Form, Attention, list[list[str]]] | None = None  # with a picture of each head
    place: tuple[int, ...] = ()


def controls(panel: Panel) -> None:
    panel.bare_text("text", max_lines=2)


def show(form: Form, context: Context) -> Iterator[Update]:
    t, kept = context.t, context.kept(Inspected)
    text = limits.check_text(form.text, limits.MODEL_CHARACTERS)
    last, chosen = kept.last, kept.place
    if last is None or last[0] != form:
        language = model_language(text, text_language(form.language))
        last = (form, *cached(_look_inside, text, form.model, language))
        chosen = last[1].striking()
    _, found, pictures = last
    choices = zip(PLACE, found.weights.shape, chosen, strict=True)
    place = {name: context.place(name, count, earlier) for name, count, earlier in choices}
    kept.last, kept.place = last, tuple(place.values())
    pair = found.pair(*place.values())
    yield {
        "result": t.render("heads", found=found, pictures=pictures, **place),
        "working": t.render("head_working", found=found, pair=pair, most=SHOWN_NUMBERS, **place),
    }


def _look_inside(text: str, model: str, language: str) -> tuple[Attention, list[list[str]]]:
    found = reading.attention(text, model, language, SHOWN_TOKENS)
    return found, thumbnails(found.weights)


VIEW = View("heads", 1, Form, show, ["result", "working"], controls)
