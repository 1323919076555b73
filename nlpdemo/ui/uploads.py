"""A visitor's file on its way into a tab, with a question if its columns are unclear."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from nlpdemo.errors import InputError
from nlpdemo.text.grids import Grid, read_grid
from nlpdemo.text.tables import Table, find_header, find_texts, to_table
from nlpdemo.ui.jobs import View
from nlpdemo.ui.strings import Strings
from nlpdemo.ui.wiring import Action, Context, Wiring

SHOWN_COLUMNS, SHOWN_ROWS = 12, 3


class Received:
    """A file's cells, which stay in the visitor's memory, and the columns that they have chosen."""

    def __init__(self, grid: Grid, labelled: bool) -> None:
        self.sheet, self.labelled = find_header(grid, limited=True), labelled
        self.chosen: dict[str, int | None] = {"text": None, "label": None}

    def table(self) -> Table | str:
        """The table; or, if it is unclear, the role whose column the visitor has to choose."""
        try:
            return to_table(self.sheet, self.chosen["text"], self.chosen["label"], self.labelled)
        except InputError as error:
            if not error.code.startswith("which_"):
                raise
            return error.code.split("_")[1]

    @property
    def text_column(self) -> int:
        return find_texts(self.sheet, self.chosen["text"], self.chosen["label"])

    def question(self, role: str, t: Strings) -> str:
        shown = {
            "columns": self.sheet.columns[:SHOWN_COLUMNS],
            "rows": self.sheet.body[:SHOWN_ROWS],
        }
        return t.render(
            "which_column", name=self.sheet.name, role=role, chosen=self.chosen, **shown
        )


def receive(context: Context, slot: str, labelled: bool, grid: Grid | None = None) -> Received:
    """The file that has just come; or the earlier one, with the column that was just picked."""
    if not context.picked:
        grid = grid or read_grid(Path(context.given), limited=True, labelled=labelled)
        context.memory[slot] = Received(grid, labelled)
    received: Received | None = context.memory.get(slot)
    if received is None:
        raise InputError("no_own_table")
    received.chosen |= {
        role: context.picked[role] for role in received.chosen if role in context.picked
    }
    return received


@dataclass(frozen=True)
class IntoBox:
    """Puts a file's texts in a tab's text box, one a line, and draws the tab."""

    box: str
    show: Callable[[Any, Context], Iterator[View]]
    most_lines: int
    most_characters: int
    also: Mapping[str, Any] = field(default_factory=dict)  # other fields that an upload sets

    def wire(self, wiring: Wiring, button: Any) -> Wiring:
        outputs = wiring.panel.outputs
        action = Action(self.work, clears=outputs, draws=[*outputs, self.box, *self.also])
        wiring.on([button.upload], action, given=button)
        wiring.on_pick(["file"], action)
        return wiring

    def work(self, form: Any, context: Context) -> Iterator[View]:
        received = receive(context, "file", labelled=False)
        if isinstance(table := received.table(), str):
            yield {"file": received.question(table, context.t)}
            return
        lines: list[str] = []
        room = self.most_characters
        for text in table.texts[: self.most_lines]:
            line = text.replace("\n", " ")
            if (room := room - len(line) - 1) < -1 and lines:
                break
            lines.append(line)
        del context.memory["file"]
        filled = {self.box: "\n".join(lines), **self.also}
        note = {"file": context.t.render("file_note", table=table, used=len(lines))}
        yield filled | note
        for view in self.show(replace(form, **filled), Context(context.state)):
            yield view | note
