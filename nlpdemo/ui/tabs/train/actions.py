"""What the Train tab's buttons for training and looking at runs do."""

import time
from collections.abc import Iterator, Sequence

from nlpdemo import limits, settings
from nlpdemo.data.files import File
from nlpdemo.topics.experiments import training
from nlpdemo.topics.experiments.comparisons import variants
from nlpdemo.topics.experiments.recipe import Recipe
from nlpdemo.topics.experiments.trained import Stop, TrainedClassifier
from nlpdemo.ui.core.jobs import View
from nlpdemo.ui.core.wiring import Context
from nlpdemo.ui.tabs.train import sharing, views
from nlpdemo.ui.tabs.train.bench import OWN, Form, bench_of, replay_seconds

REDRAW_SECONDS = 0.5  # of the live curves


def show(form: Form, context: Context) -> Iterator[View]:
    bench, picked = bench_of(context), context.picked
    drawn_before = bool(bench.runs or bench.training)
    if not drawn_before:  # the page has just opened, perhaps from a link
        seconds = replay_seconds() if "ended" in picked else settings.training_seconds()
        yield from _train_each([form.recipe()], form, context, seconds, sharing.stop_of(picked))
    if "cell" in picked:
        size = len(bench.run.model.labels)
        match picked["cell"]:
            case [int(truth), int(answer)] if 0 <= truth < size and 0 <= answer < size:
                bench.cell = None if bench.cell == (truth, answer) else (truth, answer)
        yield views.result(bench, context.t)
    elif "start" in picked:
        yield views.working(bench.run, bench.attempt, context.t, context.span_in(bench.attempt))
    elif isinstance(picked.get("run"), int) and picked["run"] in bench.entries:
        bench.open_run(picked["run"])
        yield views.everything(bench, context.t)
        entry = bench.entries[bench.shown]
        if not isinstance(entry.source, File):
            yield views.about(bench.corpus(entry.source, entry.recipe.seed), context.t)
    elif drawn_before:
        yield views.everything(bench, context.t)
        if bench.last_corpus:
            yield views.about(bench.last_corpus[1], context.t)
        if bench.opened and (form.data == OWN or bench.opened is not bench.own):
            yield views.table_note(bench, context.t)


def train(form: Form, context: Context) -> Iterator[View]:
    yield from _train_each([form.recipe()], form, context, settings.training_seconds())


def compare(name: str, form: Form, context: Context) -> Iterator[View]:
    yield from _train_each(
        variants(name, form.recipe()), form, context, settings.training_seconds()
    )


def _train_each(
    recipes: Sequence[Recipe],
    form: Form,
    context: Context,
    seconds: float,
    stop: Stop | None = None,
) -> Iterator[View]:
    """The runs share one time budget equally, so that they can be compared."""
    bench = bench_of(context)
    data = bench.data(form)
    corpus, bench.attempt = bench.corpus(data, form.seed), form.attempt
    bench.opened = bench.own or bench.opened  # the page is to tell of the table that is in use
    note = views.table_note(bench, context.t) if form.data == OWN else {"file": ""}
    yield views.about(corpus, context.t) | note
    for recipe in recipes:
        drawn = time.monotonic()  # a run that is over in a blink shows only its result
        try:
            for state in training.train(corpus, recipe, seconds / len(recipes), stop):
                if isinstance(state, TrainedClassifier):
                    bench.add(state, data)
                    ended = state.record.ended
                elif time.monotonic() - drawn > REDRAW_SECONDS:
                    bench.training, drawn = (data, recipe), time.monotonic()
                    yield views.under_way(state, recipe, corpus.table.name, context.t)
        finally:
            bench.training = None
        yield views.everything(bench, context.t)
        if ended == "stopped":
            return


def try_text(form: Form, context: Context) -> Iterator[View]:
    text = limits.check_text(form.attempt, limits.MODEL_CHARACTERS)
    bench = bench_of(context)
    bench.attempt = text
    yield views.working(bench.run, text, context.t)


def choose_data(form: Form, context: Context) -> Iterator[View]:
    bench, t = bench_of(context), context.t
    if form.data == OWN and (table := bench.own or bench.opened):
        bench.opened = table
        yield views.table_note(bench, t, then=t("train.ready") if bench.own else "")
    corpus = bench.corpus(bench.data(form), form.seed)
    yield views.about(corpus, t)
    if form.data != OWN:
        message = t("train.chosen", n=len(corpus.texts), classes=len(corpus.labels))
        yield {"file": t.render("notice", message=message, calm=True)}
