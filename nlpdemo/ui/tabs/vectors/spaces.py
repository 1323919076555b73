"""The vectors that a question goes to: the app's, or those that the visitor has trained."""

from collections.abc import Sequence
from dataclasses import dataclass

import gradio as gr

from nlpdemo.models import store
from nlpdemo.models.catalog import CATALOG
from nlpdemo.models.tasks import EMBED
from nlpdemo.topics.vectors import skip_gram
from nlpdemo.topics.vectors.skip_gram import EPOCHS
from nlpdemo.topics.vectors.space import VectorSpace, find
from nlpdemo.ui.core.jobs import off_turn
from nlpdemo.ui.core.panel import Panel
from nlpdemo.ui.core.view import Context


@dataclass(frozen=True)
class Training:
    corpus: str
    window: int
    negatives: int
    epoch: int


@dataclass(frozen=True)
class Question(Training):
    own: bool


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


def look_up(
    form: Question, words: Sequence[str], context: Context
) -> tuple[VectorSpace, list[str], str]:
    """The vectors, the words as they spell them, and the card that says what those vectors are."""
    t = context.t
    if form.own:
        space = context.kept(OwnVectors).trained(form).space(form.epoch)
        size = {"words": len(space.words), "dimensions": space.vectors.shape[1]}
        about = t.render("own_vectors", epoch=int(form.epoch), last=EPOCHS, **size)
    else:
        space = store.model_for(EMBED, entry := find(words))
        made = {"manifest": store.manifest(entry), "scores": store.scores(entry)}
        about = t.render(
            "vectors_about", name=entry.name, replaced=entry.key not in CATALOG, **made
        )
    return space, [space.known(word) for word in words], about
