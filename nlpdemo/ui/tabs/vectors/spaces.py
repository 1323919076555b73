"""The vectors that a question goes to: the app's, or those that the visitor has trained."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import gradio as gr

from nlpdemo import limits
from nlpdemo.models import store
from nlpdemo.models.catalog import CATALOG, Entry
from nlpdemo.models.tasks import EMBED
from nlpdemo.text.patterns import split_list
from nlpdemo.text.traditional import Script
from nlpdemo.topics.vectors import skip_gram
from nlpdemo.topics.vectors.skip_gram import EPOCHS
from nlpdemo.topics.vectors.space import VectorSpace, find
from nlpdemo.ui.core.jobs import off_turn
from nlpdemo.ui.core.panel import Panel
from nlpdemo.ui.core.strings import Strings
from nlpdemo.ui.core.view import Context

TYPO_LIKENESS = 0.85
MAPS = ("ranking", "map", "about")  # the outputs of the views that draw a map


@dataclass(frozen=True)
class Training:
    corpus: str
    window: int
    negatives: int
    epoch: int


@dataclass(frozen=True)
class Question(Training):
    own: bool
    model: str


@dataclass(frozen=True)
class Lookup:
    space: VectorSpace
    words: list[str]  # the visitor's, as the vocabulary would spell them
    pieces: dict[str, list[str]]  # of those that had to be built
    alike: dict[str, list[str]]  # for each of those, known words that it may be a slip for
    spelt: Callable[[str], str]  # any word, in the visitor's own characters
    about: str  # the card that says what these vectors are


@dataclass
class OwnVectors:
    """Training is seeded, so a run is kept for as long as its settings stay."""

    last: tuple[tuple[str, int, int], skip_gram.Run] | None = None

    def trained(self, form: Training) -> skip_gram.Run:
        settings, last = (form.corpus, form.window, form.negatives), self.last
        if last is None or last[0] != settings:
            with off_turn():
                last = self.last = (settings, skip_gram.train(*settings))
        return last[1]


def word_boxes(panel: Panel, *names: str) -> None:
    for name in names:
        panel.field(gr.Textbox, name, max_lines=1, min_width=80, scale=1)


def listed_words(text: str, allow_blank: bool = False) -> list[str]:
    words = split_list(limits.check_text(text, limits.MODEL_CHARACTERS, allow_blank=allow_blank))
    limits.check_count(len(words), limits.MAP_WORDS, "too_many_words")
    return words


def look_up(form: Question, words: Sequence[str], context: Context) -> Lookup:
    t = context.t
    if form.own:
        space = context.kept(OwnVectors).trained(form).space(form.epoch)
        size = {"words": len(space.words), "dimensions": space.vectors.shape[1]}
        about = t.render("own_vectors", epoch=int(form.epoch), last=EPOCHS, **size)
    else:
        model = limits.check_choice("model", form.model, EMBED.models)
        space = store.model_for(EMBED, entry := find(words, model))
        about = about_vectors(entry, t)
    known = [space.known(word) for word in words]
    pieces = space.pieces(known)
    alike = {
        word: [x for x in space.spelt_like(word, TYPO_LIKENESS) if x not in own]
        for word, own in pieces.items()
    }
    script = Script(" ".join([*words, form.corpus] if form.own else words))
    return Lookup(space, known, pieces, alike, script.word, about)


def about_vectors(entry: Entry, t: Strings) -> str:
    made = {"manifest": store.manifest(entry), "scores": store.scores(entry)}
    return t.render("vectors_about", name=entry.name, replaced=entry.key not in CATALOG, **made)
