"""The Train tab's buttons for a visitor's files: a table, a saved model, and a file to label."""

from collections.abc import Iterator
from pathlib import Path

from nlpdemo import limits
from nlpdemo.data import files
from nlpdemo.errors import InputError
from nlpdemo.topics.experiments import exports
from nlpdemo.topics.experiments.labelling import labelled_workbook
from nlpdemo.ui.core import uploads
from nlpdemo.ui.core.jobs import Update
from nlpdemo.ui.core.uploads import Received, Upload
from nlpdemo.ui.core.view import Context
from nlpdemo.ui.tabs.train import drawing
from nlpdemo.ui.tabs.train.bench import OWN, Bench, Form


def take_upload(form: Form, context: Context) -> Iterator[Update]:
    yield from _take(Received(Upload.of(context.given, labelled=True)), form, context)


def take_pasted(form: Form, context: Context) -> Iterator[Update]:
    text = limits.check_text(context.given, limits.CORPUS_CHARACTERS)
    file = files.pasted(text, context.t("train.pasted_name"))
    yield from _take(Received(Upload(file, labelled=True, pasted=True)), form, context)


def change_table(form: Form, context: Context) -> Iterator[Update]:
    """A click on a column, on the choice of a header, or on an earlier table."""
    bench = context.kept(Bench)
    if bench.opened is None:
        raise InputError("no_own_table")
    if "table" in context.picked:
        at = limits.check_integer("table", context.picked["table"], 0, len(bench.uploads) - 1)
        yield from _take(bench.read(bench.uploads[at]), form, context)
    else:
        yield from _take(bench.opened.changed(context.picked), form, context, opened=True)


def _take(
    received: Received, form: Form, context: Context, opened: bool = False
) -> Iterator[Update]:
    """A table that cannot be trained on leaves the earlier one in use."""
    bench, t = context.kept(Bench), context.t
    bench.open_table(received)
    if received.table is None:
        yield drawing.table_note(bench, t)
        return
    try:
        corpus = bench.corpus(received.upload, form.seed)
    except InputError:
        yield drawing.table_note(bench, t, opened=True)  # other columns may do
        raise
    bench.own = received
    note = drawing.table_note(bench, t, opened=opened, then=t("train.ready"))
    yield drawing.about(corpus, t) | note | {"data": OWN}


def save_model(_: Form, context: Context) -> Iterator[Update]:
    bench = context.kept(Bench)
    name = f"{bench.run.recipe.model}-{bench.shown}.zip"
    yield {"download": drawing.download(name, exports.pack(bench.run), context.t)}


def load_model(_: Form, context: Context) -> Iterator[Update]:
    bench, file = context.kept(Bench), files.load(Path(context.given), limited=True)
    bench.check_room(file)
    bench.add(exports.unpack(file), file)
    loaded = context.t("train.loaded", name=file.name, number=bench.shown)
    note = context.t.render("notice", message=loaded, calm=True)
    yield drawing.everything(bench, context.t) | {"download": note}


def label_file(_: Form, context: Context) -> Iterator[Update]:
    bench, t = context.kept(Bench), context.t
    run, number = bench.run, bench.shown
    received = uploads.receive(context)
    yield {}  # the upload is deleted at the first view, and labelling may take minutes
    link = ""
    if table := received.table:
        headings = [t("train.predicted"), t("train.probability")]
        content = labelled_workbook(run.model, received.sheet, table, headings)
        name = f"{table.name.partition('.')[0]}-{t('train.labelled_name')}.xlsx"
        link = drawing.download(name, content, t, t("train.labelled", number=number))
    yield {"download": link + received.note(t, opened=bool(context.picked))}
