"""Four tokenizers side by side, and the preprocessing pipeline."""

from collections.abc import Iterator
from dataclasses import dataclass

from nlpdemo import api, limits
from nlpdemo.text.normalisation import normalise
from nlpdemo.text.traditional import Script
from nlpdemo.topics.tokenization import pipeline
from nlpdemo.topics.tokenization.tokenizers import (
    Tokenization,
    group_bytes,
)
from nlpdemo.ui.core.jobs import Update
from nlpdemo.ui.core.panel import text_language
from nlpdemo.ui.core.view import Context, View
from nlpdemo.ui.tabs.tokens.inputs import SHOWN, Segmenting


@dataclass(frozen=True)
class Form(Segmenting):
    mode: str
    hmm: bool
    language: str
    steps: list[str]
    drop_negations: bool
    unit: str
    n: int


def show(form: Form, context: Context) -> Iterator[Update]:
    def cut(tokenizer: str, mode: str = form.mode) -> Tokenization:
        language = text_language(form.language)
        return api.tokenize(form.text, tokenizer, language, mode, form.hmm, form.own_words)

    def chips() -> str:
        groups = {name: group_bytes(result.tokens) for name, result in results.items()}
        return context.t.render("tokens", form=form, results=results, groups=groups, **shown)

    # The first two need no download, so they show even if the others' vocabularies cannot come.
    results = {name: cut(name) for name in ("char", "word")}
    shown = {"most": SHOWN, "spelt": Script(form.text).word}
    yield {"chips": chips()}
    results |= {name: cut(name) for name in ("wordpiece", "bpe")}
    yield {"chips": chips()}
    words = results["word"] if form.mode == "precise" else cut("word", "precise")
    stages = pipeline.preprocess([w.piece for w in words.tokens], form.steps, form.drop_negations)
    n = limits.check_integer("n", form.n, 1, pipeline.LONGEST_NGRAM)
    ngrams = pipeline.ngrams(stages[-1].tokens, n, form.unit)
    normalised = normalise(form.text)
    tidied = {"normalised": normalised, "substitutions": pipeline.substitutions(normalised)}
    drawn = context.t.render(
        "pipeline", stages=stages, ngrams=ngrams, n=n, unit=form.unit, **shown, **tidied
    )
    yield {"stages": drawn}


VIEW = View("compare", 1, Form, show)
