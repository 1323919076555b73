"""What each of the Train tab's buttons does."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from pathlib import Path

from nlpdemo import limits, settings
from nlpdemo.corpora import classroom
from nlpdemo.errors import InputError
from nlpdemo.experiments import exports, training
from nlpdemo.experiments.comparisons import variants
from nlpdemo.experiments.recipe import Recipe
from nlpdemo.experiments.trained import TrainedClassifier
from nlpdemo.text.grids import Grid, parse_grid
from nlpdemo.ui import uploads
from nlpdemo.ui.jobs import View
from nlpdemo.ui.tabs.train import views
from nlpdemo.ui.tabs.train.bench import OWN, Bench, Form
from nlpdemo.ui.wiring import Context

REDRAW_SECONDS = 0.5  # of the live curves


def show(form: Form, context: Context) -> Iterator[View]:
    bench, picked = _bench(context), context.picked
    if "cell" in picked:
        truth, answer = picked["cell"]
        bench.cell = None if bench.cell == (truth, answer) else (truth, answer)
        yield views.result(bench, context.t)
    elif "run" in picked:
        bench.shown, bench.cell = (
            (picked["run"] if picked["run"] in bench.runs else bench.shown),
            None,
        )
        yield views.everything(bench, context.t)
    elif bench.runs or bench.training:
        yield views.everything(bench, context.t)
        if bench.last_corpus:
            yield views.about(bench.last_corpus[1], context.t)
    else:
        yield from train(form, context)


def train(form: Form, context: Context) -> Iterator[View]:
    yield from _train_each([form.recipe()], form, context)


def compare(name: str, form: Form, context: Context) -> Iterator[View]:
    yield from _train_each(variants(name, form.recipe()), form, context)


def _train_each(recipes: Sequence[Recipe], form: Form, context: Context) -> Iterator[View]:
    """The runs share one time budget equally, so that they can be compared."""
    bench = _bench(context)
    corpus, bench.attempt = bench.corpus(form), form.attempt
    yield views.about(corpus, context.t) | {"file": ""}
    for recipe in recipes:
        drawn = time.monotonic()  # a run that is over in a blink shows only its result
        try:
            for state in training.train(corpus, recipe, settings.training_seconds() / len(recipes)):
                if isinstance(state, TrainedClassifier):
                    bench.add(state)
                    ended = state.record.ended
                elif time.monotonic() - drawn > REDRAW_SECONDS:
                    bench.training, drawn = True, time.monotonic()
                    yield views.under_way(state, recipe, corpus.table.name, context.t)
        finally:
            bench.training = False
        yield views.everything(bench, context.t)
        if ended == "stopped":
            return


def try_text(form: Form, context: Context) -> Iterator[View]:
    text = limits.check_text(form.attempt, limits.MODEL_CHARACTERS)
    bench = _bench(context)
    bench.attempt = text
    yield views.working(bench.run, text, context.t)


def choose_data(form: Form, context: Context) -> Iterator[View]:
    corpus, t = _bench(context).corpus(form), context.t
    message = t("train.chosen", n=len(corpus.texts), classes=len(corpus.labels))
    yield views.about(corpus, t) | {"file": t.render("notice", message=message, calm=True)}


def take_pasted(form: Form, context: Context) -> Iterator[View]:
    text = limits.check_text(context.given, limits.CORPUS_CHARACTERS)
    yield from take_table(form, context, parse_grid(text, context.t("train.pasted_name"), True))


def take_table(form: Form, context: Context, grid: Grid | None = None) -> Iterator[View]:
    received = uploads.receive(context, "file", labelled=True, grid=grid)
    if isinstance(table := received.table(), str):
        yield {"file": received.question(table, context.t)}
        return
    bench = _bench(context)
    corpus = bench.split(table, form)  # a table that cannot be used leaves the earlier one
    bench.own = table
    del context.memory["file"]
    note = context.t.render("file_note", table=table, used=len(table.texts), then="train.ready")
    yield views.about(corpus, context.t) | {"data": OWN, "file": note}


def save_model(_: Form, context: Context) -> Iterator[View]:
    bench = _bench(context)
    name = f"{bench.run.recipe.model}-{bench.shown}.zip"
    content = exports.pack(bench.run)
    yield views.download(name, content, context.t)


def load_model(_: Form, context: Context) -> Iterator[View]:
    bench = _bench(context)
    bench.add(exports.unpack(Path(context.given)))
    loaded = context.t("train.loaded", name=Path(context.given).name, number=bench.shown)
    note = context.t.render("notice", message=loaded, calm=True)
    yield views.everything(bench, context.t) | {"download": note}


def label_file(_: Form, context: Context) -> Iterator[View]:
    run, t = _bench(context).run, context.t
    received = uploads.receive(context, "to_label", labelled=False)
    if isinstance(table := received.table(), str):
        yield {"download": received.question(table, t)}
        return
    headings = [t("train.predicted"), t("train.probability")]
    content = exports.labelled_workbook(run.model, received.sheet, received.text_column, headings)
    del context.memory["to_label"]
    name = f"{table.name.partition('.')[0]}-{t('train.labelled_name')}.xlsx"
    yield views.download(name, content, t, table)


def as_shown(form: Form, context: Context) -> Form:
    """The settings of the run on the page, which the fields may have left behind."""
    bench = _bench(context)
    if not bench.runs:
        return form
    recipe, name = bench.run.recipe, bench.run.record.data
    data = name if name in classroom.offered() else OWN
    return replace(replace(form, **asdict(recipe)), epochs=recipe.epochs or 0, data=data)


def check_shareable(form: Form) -> None:
    if form.data == OWN:
        raise InputError("own_table_not_shared")


def _bench(context: Context) -> Bench:
    bench: Bench = context.memory.setdefault("bench", Bench())
    return bench
