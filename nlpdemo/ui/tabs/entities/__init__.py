"""Named entities by BERT, beside the three methods before it, and the working of those."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import gradio as gr

from nlpdemo import api, limits
from nlpdemo.models import store
from nlpdemo.models.tasks import TAG_ENTITIES
from nlpdemo.sequence.bio import impossible
from nlpdemo.sequence.protocol import spellings
from nlpdemo.sequence.units import tagging_units
from nlpdemo.sequence.viterbi import viterbi
from nlpdemo.text.language import model_language
from nlpdemo.text.sentences import sentences
from nlpdemo.topics.tagging import traces
from nlpdemo.topics.tagging.entities import classic_model, disputes, interleave
from nlpdemo.ui.core.cache import cached
from nlpdemo.ui.core.jobs import View
from nlpdemo.ui.core.panel import Panel, text_language
from nlpdemo.ui.core.wiring import Context, Wiring

SHOWN_TAGS = 300
TRELLIS_WORDS = 12  # at once, of a longer sentence


@dataclass(frozen=True)
class Form:
    view: str
    text: str
    language: str


def build(panel: Panel) -> Wiring:
    with gr.Row(elem_classes="toolbar"):
        panel.segments("view", list(VIEWS))
    panel.main_text("text")
    panel.examples()
    panel.output("result")
    with panel.folded("options"):
        panel.language_field()
    panel.explanation()
    return Wiring(panel, Form, show, places=["sentence", "word", "tag", "stepping"])


def show(form: Form, context: Context) -> Iterator[View]:
    text = limits.check_text(form.text, limits.MODEL_CHARACTERS)
    view = VIEWS[limits.check_choice("view", form.view, VIEWS)]
    for drawn in view(text, model_language(text, text_language(form.language)), context):
        yield {"result": drawn}


def _bert(text: str, language: str, context: Context) -> Iterator[str]:
    yield context.t.render("entities", most=SHOWN_TAGS, **_answer(text, "bert", language))


def _all(text: str, language: str, context: Context) -> Iterator[str]:
    """The three that need no download show first."""
    answers: dict[str, dict[str, Any]] = {}
    for models in (TAG_ENTITIES.models[:-1], TAG_ENTITIES.models[-1:]):
        answers |= {model: _answer(text, model, language) for model in models}
        disputed = disputes([answer["result"] for answer in answers.values()])
        yield context.t.render("taggers", answers=answers, disputed=disputed, most=SHOWN_TAGS)


def _hmm(text: str, language: str, context: Context) -> Iterator[str]:
    hmm, words, shown = _sentence(text, "hmm", language, context)
    lattice = hmm.lattice(words)
    trellis = viterbi(lattice)
    word = context.place("word", len(words), min(len(words), TRELLIS_WORDS) - 1)
    tag = context.place("tag", len(hmm.tags), trellis.path[word])
    first = word // TRELLIS_WORDS * TRELLIS_WORDS
    yield context.t.render(
        "trellis",
        trellis=trellis,
        columns=range(first, min(first + TRELLIS_WORDS, len(words))),
        word=word,
        tag=tag,
        stepping=bool(context.place("stepping", 2)) and word < len(words) - 1,
        routes=traces.routes(lattice, trellis, word, tag),
        seen_as=hmm.observation(words[word]),
        **shown,
    )


def _crf(text: str, language: str, context: Context) -> Iterator[str]:
    crf, words, shown = _sentence(text, "crf", language, context)
    path = viterbi(crf.lattice(words)).path
    named = next((i for i, tag in enumerate(path) if crf.tags[tag] != "O"), 0)
    word = context.place("word", len(words), named)
    decision = traces.decision(crf, words, word)
    yield context.t.render(
        "crf", word=word, decision=decision, transitions=crf.transitions, most=SHOWN_TAGS, **shown
    )


def _answer(text: str, model: str, language: str) -> dict[str, Any]:
    result = cached(api.entities, text, model, language)
    return {
        "result": result,
        "pieces": interleave(text, result.entities),
        "scores": store.scores(store.find(TAG_ENTITIES, model, language)),
        "replaced": store.is_replaced(f"ner-{model}-{language}"),
        "impossible": [result.words[i] for i in impossible([word.tag for word in result.words])],
    }


def _sentence(
    text: str, model: str, language: str, context: Context
) -> tuple[Any, list[str], dict[str, Any]]:
    """The model, the chosen sentence's words, and what a template needs to show them."""
    tagger = classic_model(model, language)
    cut = sentences(text, tagging_units(text, language))
    place = context.place("sentence", len(cut))
    shown = {"words": cut[place], "tags": tagger.tags, "place": place, "count": len(cut)}
    return tagger, spellings(cut[place]), shown


VIEWS = {"bert": _bert, "all": _all, "hmm": _hmm, "crf": _crf}
