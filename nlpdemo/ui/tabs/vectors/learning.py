"""Skip-gram at work on the visitor's corpus: its pairs, its loss, and its words on the move."""

import time
from collections.abc import Iterator

from nlpdemo import limits
from nlpdemo.ui import plots
from nlpdemo.ui.jobs import View
from nlpdemo.ui.tabs.vectors.form import Form, own_run
from nlpdemo.ui.wiring import Context
from nlpdemo.vectors.projection import trails
from nlpdemo.vectors.skip_gram import EPOCHS

MAPPED_WORDS = 30
FRAME_SECONDS = 0.3


def watch(form: Form, context: Context) -> Iterator[View]:
    t, run = context.t, own_run(form, context)
    epoch = limits.check_integer("epoch", form.epoch, 0, EPOCHS)
    sentence = context.place("sentence", len(run.sentences))
    centre = context.place("word", len(run.sentences[sentence]), 1)
    words = run.words[:MAPPED_WORDS]
    paths = trails(run.history[:, : len(words)])
    window = t.render(
        "window",
        run=run,
        place=sentence,
        centre=centre,
        width=form.window,
        pairs=run.examples(sentence, centre),
    )
    yield {"about": window}
    playing = "play" in context.picked
    for shown in range(EPOCHS + 1) if playing else [epoch]:
        time.sleep(FRAME_SECONDS if playing and shown else 0)
        yield {
            "ranking": t.render("skip_gram", run=run, epoch=shown, negatives=form.negatives),
            "map": plots.trails(words, paths, shown, t),
        } | ({"epoch": shown} if playing else {})
