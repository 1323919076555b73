"""What a visitor had put in a tab's fields before an example, a lesson or an upload replaced it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count
from typing import Any

from nlpdemo.ui.core.page import Fields, TabState
from nlpdemo.ui.core.panel import Panel
from nlpdemo.ui.core.strings import Strings

KEPT = 10  # for each visitor and tab


@dataclass
class Replaced:
    number: int
    lost: Fields  # the visitor's own values
    setting: Fields  # the other fields of that view, so that it comes back as it was
    by_another_view: bool


@dataclass
class History:
    entries: list[Replaced] = field(default_factory=list)  # the latest first
    numbers: Iterator[int] = field(default_factory=lambda: count(1))


class Undo:
    def __init__(self, panel: Panel) -> None:
        self.panel = panel
        self.supplied = [panel.plain]  # and the fields of each example and lesson step

    def keep(self, state: TabState, before: Fields, new: Fields) -> None:
        """Call it before `new` goes into the fields."""
        kept = state.kept(History).entries
        lost = {
            name: value
            for name, value in before.items()
            if new.get(name, value) != value and self._is_own(name, value)
        }
        if not lost:
            return
        # A second example may replace more of a view whose text the first has replaced.
        for entry in kept:
            if all(entry.setting.get(name) == value for name, value in lost.items()):
                entry.lost |= lost
                return
        setting = {name: before[name] for name in self.panel.uses(before)} | lost
        elsewhere = self.panel.view(before | new) is not self.panel.view(before)
        kept[:] = [Replaced(next(state.kept(History).numbers), lost, setting, elsewhere), *kept]
        del kept[KEPT:]

    def on_return(self, state: TabState, now: Fields) -> Fields:
        """A view that the visitor goes back to has the texts that another view's example took."""
        for entry in state.kept(History).entries:
            here = self.panel.view(now | entry.setting) is self.panel.view(now)
            untouched = not any(self._is_own(name, now[name]) for name in entry.lost)
            if entry.by_another_view and here and untouched:
                back = self.bring_back(state, entry.number, now)
                return {name: value for name, value in back.items() if name in entry.lost}
        return {}

    def bring_back(self, state: TabState, number: Any, now: Fields) -> Fields:
        """The fields to set. What the visitor has since put in the other fields stays there."""
        kept = state.kept(History).entries
        entry = next((entry for entry in kept if entry.number == number), None)
        if entry is None:  # a double click
            return {}
        kept.remove(entry)
        return {
            name: value
            for name, value in entry.setting.items()
            if name in entry.lost or not self._is_own(name, now[name])
        }

    def draw(self, state: TabState, t: Strings) -> str:
        def described(lost: Fields) -> list[str]:
            texts_first = sorted(lost, key=self.panel.is_typed, reverse=True)
            return [self.panel.describe(name, lost[name], t) for name in texts_first]

        entries = {entry.number: described(entry.lost) for entry in state.kept(History).entries}
        return t.render("undo", entries=entries) if entries else ""

    def _is_own(self, name: str, value: Any) -> bool:
        """An emptied box holds nothing to lose, and the app's own values are a click away."""
        if value is None or (isinstance(value, str) and not value.strip()):
            return False
        return not any(fields.get(name) == value for fields in self.supplied)
