"""What a link and the code need, to make the run that is on the page and no other."""

from dataclasses import asdict
from typing import Any

from nlpdemo import limits
from nlpdemo.data.files import File
from nlpdemo.data.tables.sheets import Sheet
from nlpdemo.errors import InputError
from nlpdemo.topics.experiments.trained import ENDINGS, Stop
from nlpdemo.ui.core.page import Fields
from nlpdemo.ui.core.uploads import Upload
from nlpdemo.ui.core.view import Context
from nlpdemo.ui.tabs.train.bench import OWN, Bench

SAVED = "saved"  # in place of the data, for a run that only its zip gives
PASTE_CHARACTERS = limits.TOKENIZER_CHARACTERS - 2 * limits.MODEL_CHARACTERS  # of the code's own


def as_shown(fields: Fields, context: Context) -> Fields:
    """The settings of the run on the page, which the fields may have left behind."""
    bench = context.kept(Bench)
    if not (bench.runs or bench.training):
        return fields
    source, recipe = bench.training or (bench.origin(), bench.run.recipe)
    data = SAVED if isinstance(source, File) else OWN if isinstance(source, Upload) else source
    others = {"epochs": recipe.epochs or 0, "data": data, "attempt": bench.attempt}
    return fields | asdict(recipe) | others


def place_of(context: Context) -> dict[str, Any]:
    """What the fields do not hold: how the run ended, and which file it needs."""
    bench = context.kept(Bench)
    if bench.training:
        return _file(bench, bench.training[0])
    if not bench.runs:
        return _file(bench, bench.own.upload) if bench.own else {}
    record = bench.run.record
    return _file(bench, bench.origin()) | {
        "ended": record.ended,
        "stop_at": record.stop.position if record.stop else None,
        "cell": list(bench.cell) if bench.cell else None,
    }


def stop_of(place: dict[str, Any]) -> Stop | None:
    """From a link. One that was made of a finished run, or by an earlier version, has none."""
    if "stop_at" not in place:
        return None
    position = limits.check_number("stop_at", place["stop_at"], 0, limits.EPOCHS)
    return Stop(position, limits.check_choice("ended", place.get("ended"), ENDINGS))


def check_shareable(fields: Fields) -> None:
    if (data := fields["data"]) in (OWN, SAVED):
        raise InputError("own_table_not_shared" if data == OWN else "saved_model_not_shared")


def lines_for_code(upload: Upload) -> list[str]:
    """Those of a pasted table. One too long for the code has none, and is offered as a file."""
    lines = upload.file.content.decode().split("\n") if upload.pasted else []
    return lines if sum(len(f"    {line!r},\n") for line in lines) <= PASTE_CHARACTERS else []


def _file(bench: Bench, source: str | Upload | File) -> dict[str, Any]:
    """For the code alone, since such a run has no link."""
    if isinstance(source, str):
        return {}
    if isinstance(source, File):
        return {"file": source.name}
    sheet, file = bench.read(source).sheet, source.file
    return {
        "file": file.name,
        "pasted": source.pasted,
        "lines": lines_for_code(source),
        "columns": [_column(sheet, position) for position in (source.text, source.label)],
        "header": sheet.header is not None if sheet.grid.fields is None else None,
    }


def _column(sheet: Sheet, position: int | None) -> str | int | None:
    """Its name, unless it has none, or shares it with another column."""
    assert position
    name = sheet.columns[position - 1]
    return name if not name.isdecimal() and sheet.named(name) == [position - 1] else position
