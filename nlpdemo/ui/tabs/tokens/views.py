"""Four tokenizers and the pipeline; BPE merge by merge; and the lattice of Chinese words."""

from collections.abc import Iterator
from dataclasses import dataclass

from nlpdemo import api, limits
from nlpdemo.text.normalisation import normalise
from nlpdemo.text.patterns import split_list
from nlpdemo.text.segmentation import jieba_dictionary
from nlpdemo.topics.tokenization import lattice, merges, pipeline
from nlpdemo.topics.tokenization.tokenizers import (
    TOKENIZERS,
    Tokenization,
    by_word,
    check_dictionary,
    group_bytes,
)
from nlpdemo.ui.core.jobs import View
from nlpdemo.ui.core.panel import text_language
from nlpdemo.ui.core.wiring import Context

SHOWN = 200  # chips in a box; the counts always cover the whole text


@dataclass(frozen=True)
class Form:
    view: str
    text: str
    merges: int
    mode: str
    hmm: bool
    dictionary: str
    language: str
    steps: list[str]
    drop_negations: bool
    unit: str
    n: int

    @property
    def own_words(self) -> list[str]:
        typed = limits.check_text(self.dictionary, limits.MODEL_CHARACTERS, allow_blank=True)
        return split_list(typed)


def compare(form: Form, context: Context) -> Iterator[View]:
    def cut(tokenizer: str, mode: str = form.mode) -> Tokenization:
        language = text_language(form.language)
        return api.tokenize(form.text, tokenizer, language, mode, form.hmm, form.own_words)

    def chips() -> str:
        groups = {name: group_bytes(result.tokens) for name, result in results.items()}
        return context.t.render("tokens", form=form, results=results, groups=groups, most=SHOWN)

    # The first two need no download, so they show even if the others' vocabularies cannot come.
    results = {name: cut(name) for name in TOKENIZERS[:2]}
    yield {"chips": chips()}
    results |= {name: cut(name) for name in TOKENIZERS[2:]}
    yield {"chips": chips()}
    words = results["word"] if form.mode == "precise" else cut("word", "precise")
    stages = pipeline.preprocess([w.piece for w in words.tokens], form.steps, form.drop_negations)
    n = limits.check_integer("n", form.n, 1, pipeline.LONGEST_NGRAM)
    ngrams = pipeline.ngrams(stages[-1].tokens, n, form.unit)
    normalised = normalise(form.text)
    tidied = {"normalised": normalised, "substitutions": pipeline.substitutions(normalised)}
    drawn = context.t.render(
        "pipeline", stages=stages, ngrams=ngrams, n=n, unit=form.unit, most=SHOWN, **tidied
    )
    yield {"stages": drawn}


def learn_merges(form: Form, context: Context) -> Iterator[View]:
    text = limits.check_text(form.text, limits.MODEL_CHARACTERS)
    asked = limits.check_integer("merges", form.merges, 0, limits.MERGES)
    asked = context.place("merges", limits.MERGES + 1, asked)
    state = merges.learn(text, asked)
    drawn = context.t.render("merges", state=state, most=SHOWN, last=limits.MERGES)
    yield {"chips": drawn, "stages": ""} | ({"merges": asked} if context.picked else {})


def find_words(form: Form, context: Context) -> Iterator[View]:
    text = limits.check_text(form.text, limits.MODEL_CHARACTERS)
    clauses = lattice.clauses(text, check_dictionary(form.own_words))
    opening = next((i for i, clause in enumerate(clauses) if len(clause) > 3), 0)
    place = context.place("sentence", len(clauses), opening)
    with_hmm = by_word(clauses[place], dictionary=form.own_words).tokens
    drawn = context.t.render(
        "lattice",
        text=clauses[place],
        lattice=lattice.word_lattice(clauses[place], jieba_dictionary(form.own_words)),
        with_hmm=with_hmm,
        place=place,
        count=len(clauses),
    )
    yield {"chips": drawn, "stages": ""}
