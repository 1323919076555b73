"""Skip-gram at work on the visitor's corpus: its pairs, its loss, and its words on the move."""

import time
from collections.abc import Iterator

from nlpdemo import limits
from nlpdemo.text.traditional import Script
from nlpdemo.topics.vectors.projection import trails
from nlpdemo.topics.vectors.skip_gram import EPOCHS
from nlpdemo.ui.core.jobs import Update, off_turn
from nlpdemo.ui.core.view import Context, View
from nlpdemo.ui.tabs.vectors import plots
from nlpdemo.ui.tabs.vectors.spaces import MAPS, OwnVectors, Training

MAPPED_WORDS = 30
PLAYED = (*range(10), *range(10, EPOCHS + 1, 5))  # most happens early
FRAME_SECONDS = 0.5


def show(form: Training, context: Context) -> Iterator[Update]:
    t, run = context.t, context.kept(OwnVectors).trained(form)
    epoch = limits.check_integer("epoch", form.epoch, 0, EPOCHS)
    sentence = context.place("sentence", len(run.sentences))
    centre = context.place("word", len(run.sentences[sentence]), 1)
    spelt = Script(form.corpus).word
    words = list(map(spelt, run.words[:MAPPED_WORDS]))
    paths = trails(run.history[:, : len(words)])
    window = t.render(
        "window",
        run=run,
        spelt=spelt,
        place=sentence,
        centre=centre,
        width=form.window,
        pairs=run.examples(sentence, centre),
    )
    yield {"about": window}
    playing = "play" in context.picked
    for shown in PLAYED if playing else [epoch]:
        if playing and shown:
            with off_turn():
                time.sleep(FRAME_SECONDS)
        yield {
            "ranking": t.render("skip_gram", run=run, epoch=shown, negatives=form.negatives),
            "map": plots.trails(words, paths, shown, t),
        } | ({"epoch": shown} if playing else {})


VIEW = View("learn", 6, Training, show, MAPS, writes=["epoch"], places=["sentence", "word"])
