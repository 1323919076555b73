"""A visitor's file on its way into a tab, with how it was read and the means to change that."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

from nlpdemo import limits
from nlpdemo.data import files
from nlpdemo.data.tables import skips
from nlpdemo.data.tables.grids import Grid, read_grid
from nlpdemo.data.tables.table import Table, find_header, to_table
from nlpdemo.errors import InputError
from nlpdemo.ui.core.jobs import Update
from nlpdemo.ui.core.strings import Strings
from nlpdemo.ui.core.view import Context
from nlpdemo.ui.core.wiring import Action, Wiring


@dataclass(frozen=True)
class Upload:
    """A file and how to read it. What is None has yet to be found, or chosen."""

    file: files.File
    labelled: bool
    pasted: bool = False
    text: int | None = None  # this and the next are positions, from 1
    label: int | None = None
    header: bool | None = None

    @classmethod
    def of(cls, path: str, labelled: bool) -> "Upload":
        return cls(files.load(Path(path), limited=True), labelled)


class Received:
    """An upload that has been read: its table, or else the problem with its columns."""

    def __init__(self, upload: Upload, grid: Grid | None = None) -> None:
        grid = grid or read_grid(upload.file, upload.labelled)
        self.sheet = sheet = find_header(grid, limited=True, header=upload.header)
        self.table: Table | None = None
        self.problem: InputError | None = None
        text, label = upload.text, upload.label
        try:
            text = sheet.find_texts(text, label) + 1
            label = sheet.find_labels(text - 1, label) + 1 if upload.labelled else None
            self.table = to_table(sheet, text, label, upload.labelled)
        except InputError as error:
            self.problem = error
        self.upload = replace(upload, text=text, label=label)

    def changed(self, picked: Mapping[str, Any]) -> "Received":
        """After a click on a column, or on the choice of a header."""
        upload = self.upload
        if "header" in picked:
            upload = replace(upload, header=bool(picked["header"]))
        for role, other in [("text", "label"), ("label", "text")]:
            if role in picked:
                column = limits.check_integer(role, picked[role], 1, len(self.sheet.columns))
                chosen: dict[str, Any] = {role: column}
                if column == getattr(upload, other):  # the two change places
                    chosen[other] = getattr(upload, role)
                upload = replace(upload, **chosen)
        return Received(upload, self.sheet.grid)

    def note(self, t: Strings, used: int | None = None, opened: bool = False, **more: Any) -> str:
        """`used` is how many of the texts there was room for. `opened` unfolds the choices."""
        shown = {"sheet": self.sheet, "upload": self.upload} | more
        if self.table is None:
            return t.render("which_column", problem=self.problem, **shown)
        unread = unread_rows(self.table, t, used)
        return t.render(
            "file_note", table=self.table, used=used, unread=unread, opened=opened, **shown
        )


def unread_rows(table: Table, t: Strings, used: int | None = None) -> dict[str, Any]:
    """The number of rows that were skipped, and sentences about them and about any stray cells."""
    if (reading := table.reading) is None:
        return {"count": 0, "skipped": [], "stray": []}
    skipped = list(zip(table.skipped, table.reasons, strict=True))
    skipped += [] if used is None else [(line, "no_room") for line in reading.lines[used:]]
    stray = [(line, "stray") for line in reading.stray]
    return {
        "count": len(skipped),
        "skipped": skips.describe(skipped, reading.unit, t.language),
        "stray": skips.describe(stray, reading.unit, t.language),
    }


@dataclass
class LastUpload:
    received: Received | None = None
    texts: str | None = None  # what it put in the tab's box
    used: int = 0  # how many of its rows there was room for


def receive(context: Context) -> Received:
    """The file of texts that has just come; or the earlier one, read as was just chosen."""
    last = context.kept(LastUpload)
    if not context.picked:
        last.received = Received(Upload.of(context.given, labelled=False))
    elif last.received:
        last.received = last.received.changed(context.picked)
    else:
        raise InputError("no_own_table")
    return last.received


def note_about(text: str, context: Context) -> Update:
    """For a tab's `show`: how the file was read, while `text` is still what it put in the box."""
    last = context.kept(LastUpload)
    if last.received is None or last.texts != text:
        return {"file": ""}
    return {} if context.picked else {"file": last.received.note(context.t, last.used)}


@dataclass(frozen=True)
class IntoBox:
    """Puts a file's texts in a tab's text box, one a line, and draws the tab."""

    box: str
    most_lines: int
    most_characters: int
    also: Mapping[str, Any] = field(default_factory=dict)  # other fields that an upload sets

    def wire(self, wiring: Wiring, button: Any) -> Wiring:
        outputs = wiring.panel.outputs
        action = Action(
            partial(self.work, wiring), clears=outputs, draws=[*outputs, self.box, *self.also]
        )
        wiring.on([button.upload], action, given=button)
        wiring.on_pick(["file"], action)
        return wiring

    def work(self, wiring: Wiring, _: Any, context: Context) -> Iterator[Update]:
        received, last = receive(context), context.kept(LastUpload)
        if received.table is None:
            last.texts, last.used = context.fields[self.box], 0
            yield {"file": received.note(context.t)}
            return
        lines: list[str] = []
        room = self.most_characters
        for text in received.table.texts[: self.most_lines]:
            line = text.replace("\n", " ")
            if (room := room - len(line) - 1) < -1 and lines:
                break
            lines.append(line)
        filled = {self.box: "\n".join(lines), **self.also}
        last.texts, last.used = filled[self.box], len(lines)
        note = {"file": received.note(context.t, len(lines), opened=bool(context.picked))}
        yield filled | note
        anew = Context(context.state, fields=context.fields | filled)
        for update in wiring.perform(wiring.show, anew):
            yield update | note
