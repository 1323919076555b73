"""What the Train tab's buttons for training and looking at runs do."""

import time
from collections.abc import Iterator, Sequence

from nlpdemo import limits, settings
from nlpdemo.data.files import File
from nlpdemo.topics.experiments import training
from nlpdemo.topics.experiments.comparisons import variants
from nlpdemo.topics.experiments.recipe import Recipe
from nlpdemo.topics.experiments.trained import Stop, TrainedClassifier
from nlpdemo.ui.core.jobs import Update
from nlpdemo.ui.core.view import Context, View
from nlpdemo.ui.tabs.train import drawing, sharing
from nlpdemo.ui.tabs.train.bench import OWN, Bench, Form, replay_seconds

REDRAW_SECONDS = 0.5  # of the live curves


def show(form: Form, context: Context) -> Iterator[Update]:
    bench, picked = context.kept(Bench), context.picked
    drawn_before = bool(bench.runs or bench.training)
    if not drawn_before:  # the page has just opened, perhaps from a link
        seconds = replay_seconds() if "ended" in picked else settings.training_seconds()
        yield from _train_each([form.recipe()], form, context, seconds, sharing.stop_of(picked))
    if "cell" in picked:
        size = len(bench.run.model.labels)
        match picked["cell"]:
            case [int(truth), int(answer)] if 0 <= truth < size and 0 <= answer < size:
                bench.cell = None if bench.cell == (truth, answer) else (truth, answer)
        yield drawing.result(bench, context.t)
    elif "start" in picked:
        yield drawing.working(bench.run, bench.attempt, context.t, context.span_in(bench.attempt))
    elif isinstance(picked.get("run"), int) and picked["run"] in bench.entries:
        bench.open_run(picked["run"])
        yield drawing.everything(bench, context.t)
        entry = bench.entries[bench.shown]
        if not isinstance(entry.source, File):
            yield drawing.about(bench.corpus(entry.source, entry.recipe.seed), context.t)
    elif drawn_before:
        yield drawing.everything(bench, context.t)
        if bench.last_corpus:
            yield drawing.about(bench.last_corpus[1], context.t)
        if bench.opened and (form.data == OWN or bench.opened is not bench.own):
            yield drawing.table_note(bench, context.t)


def train(form: Form, context: Context) -> Iterator[Update]:
    yield from _train_each([form.recipe()], form, context, settings.training_seconds())


def compare(name: str, form: Form, context: Context) -> Iterator[Update]:
    yield from _train_each(
        variants(name, form.recipe()), form, context, settings.training_seconds()
    )


def _train_each(
    recipes: Sequence[Recipe],
    form: Form,
    context: Context,
    seconds: float,
    stop: Stop | None = None,
) -> Iterator[Update]:
    """The runs share one time budget equally, so that they can be compared."""
    bench = context.kept(Bench)
    data = bench.data(form)
    corpus, bench.attempt = bench.corpus(data, form.seed), form.attempt
    bench.opened = bench.own or bench.opened  # the page is to tell of the table that is in use
    note = drawing.table_note(bench, context.t) if form.data == OWN else {"file": ""}
    yield drawing.about(corpus, context.t) | note
    for recipe in recipes:
        drawn = time.monotonic()  # a run that is over in a blink shows only its result
        try:
            for state in training.train(corpus, recipe, seconds / len(recipes), stop):
                if isinstance(state, TrainedClassifier):
                    bench.add(state, data)
                    ended = state.record.ended
                elif time.monotonic() - drawn > REDRAW_SECONDS:
                    bench.training, drawn = (data, recipe), time.monotonic()
                    yield drawing.under_way(state, recipe, corpus.table.name, context.t)
        finally:
            bench.training = None
        yield drawing.everything(bench, context.t)
        if ended == "stopped":
            return


def try_text(form: Form, context: Context) -> Iterator[Update]:
    text = limits.check_text(form.attempt, limits.MODEL_CHARACTERS)
    bench = context.kept(Bench)
    bench.attempt = text
    yield drawing.working(bench.run, text, context.t)


def choose_data(form: Form, context: Context) -> Iterator[Update]:
    bench, t = context.kept(Bench), context.t
    if form.data == OWN and (table := bench.own or bench.opened):
        bench.opened = table
        yield drawing.table_note(bench, t, then=t("train.ready") if bench.own else "")
    corpus = bench.corpus(bench.data(form), form.seed)
    yield drawing.about(corpus, t)
    if form.data != OWN:
        message = t("train.chosen", n=len(corpus.texts), classes=len(corpus.labels))
        yield {"file": t.render("notice", message=message, calm=True)}


VIEW = View(
    "runs",
    1,
    Form,
    show,
    place_of=sharing.place_of,
    as_shown=sharing.as_shown,
    check_shareable=sharing.check_shareable,
)
