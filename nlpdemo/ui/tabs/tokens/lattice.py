"""The lattice of Chinese words in one clause, and three paths through it."""

from collections.abc import Iterator

from nlpdemo import limits
from nlpdemo.text.segmentation import jieba_dictionary
from nlpdemo.text.traditional import Script
from nlpdemo.topics.tokenization import lattice
from nlpdemo.topics.tokenization.tokenizers import (
    by_word,
    check_dictionary,
)
from nlpdemo.ui.core.jobs import Update
from nlpdemo.ui.core.view import Context, View
from nlpdemo.ui.tabs.tokens.inputs import Segmenting


def show(form: Segmenting, context: Context) -> Iterator[Update]:
    text = limits.check_text(form.text, limits.MODEL_CHARACTERS)
    clauses = lattice.clauses(text, check_dictionary(form.own_words))
    opening = next((i for i, clause in enumerate(clauses) if len(clause) > 3), 0)
    place = context.place("sentence", len(clauses), opening)
    with_hmm = by_word(clauses[place], dictionary=form.own_words).tokens
    drawn = context.t.render(
        "lattice",
        text=clauses[place],
        spelt=Script(text).word(clauses[place]),
        lattice=lattice.word_lattice(clauses[place], jieba_dictionary(form.own_words)),
        with_hmm=with_hmm,
        place=place,
        count=len(clauses),
    )
    yield {"chips": drawn}


VIEW = View("lattice", 3, Segmenting, show, ["chips"], places=["sentence"])
