"""A view: the inputs that it reads, and the function that draws its result from them."""

import importlib
import pkgutil
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field
from dataclasses import fields as dataclass_fields
from typing import Any, TypeVar

from nlpdemo.ui.core.jobs import Update
from nlpdemo.ui.core.page import Fields, TabState
from nlpdemo.ui.core.strings import Strings

Kept = TypeVar("Kept")
Item = TypeVar("Item")


@dataclass(frozen=True)
class Context:
    """What a view's function knows besides its form."""

    state: TabState
    picked: dict[str, Any] = field(default_factory=dict)  # the `data-pick` of a clicked element
    fields: Fields = field(default_factory=dict)  # those of all the tab's views, unchecked
    redrawing: bool = False  # only the interface's language has changed
    interrupting: bool = False  # this takes the place of a job that was still running
    given: Any = None  # the value of an action's own input, such as an upload's path
    placed: dict[str, int] = field(default_factory=dict)  # each answer that `place` has given

    @property
    def t(self) -> Strings:
        """In the interface's language of this moment, which may change while a job runs."""
        return Strings(self.state.language or "en")

    def place(self, name: str, count: int, otherwise: int = 0) -> int:
        """The index that was clicked. The input may have been edited since that was drawn."""
        picked = self.picked.get(name)
        self.placed[name] = int(
            picked if isinstance(picked, int) and 0 <= picked < count else otherwise
        )
        return self.placed[name]

    def page_of(self, items: Sequence[Item], size: int) -> tuple[Sequence[Item], int, int]:
        """The items on the page that was turned to, that page's index, and how many there are."""
        starts = range(0, len(items), size)
        place = self.place("sentence", len(starts))
        return items[starts[place] :][:size], place, len(starts)

    def span_in(self, text: str) -> tuple[int, int] | None:
        """Where the part of the text that was clicked starts and ends, if one was."""
        start, end = (self.place(name, len(text) + 1) for name in ("start", "end"))
        return (start, end) if start < end else None

    def kept(self, kind: type[Kept]) -> Kept:
        return self.state.kept(kind)


@dataclass(frozen=True)
class View:
    name: str  # its value in the tab's row of choices
    position: int  # in that row
    form: type[Any]  # a dataclass that names the fields which it reads. The others are hidden
    show: Callable[[Any, Context], Iterator[Update]]
    outputs: Collection[str] | None = None  # those that it draws in, if not all of the tab's
    controls: Callable[[Any], None] | None = None  # lays out, on a `Panel`, the fields of its own
    writes: Collection[str] = ()  # the fields that `show` may set

    # A link and the code hold the fields that were last drawn from, and the place in the result.
    # The place has each answer of `Context.place`, and these parts of the last click.
    places: Collection[str] = ()
    # A view that remembers earlier clicks reports its place itself.
    place_of: Callable[[Context], dict[str, Any]] = lambda _: {}
    # This fills in what it takes to repeat the result, such as a seed that was drawn at random.
    as_shown: Callable[[Fields, Context], Fields] = lambda fields, _: fields
    # This raises an `InputError` if the result cannot go in a link.
    check_shareable: Callable[[Fields], None] = lambda _: None

    @property
    def inputs(self) -> list[str]:
        return [declared.name for declared in dataclass_fields(self.form)]


def views_of(tab: str) -> dict[str, View]:
    """The `VIEW` of each module in a tab's folder."""
    package = importlib.import_module(f"nlpdemo.ui.tabs.{tab}")
    names = (found.name for found in pkgutil.iter_modules(package.__path__, f"{package.__name__}."))
    views = [
        module.VIEW for module in map(importlib.import_module, names) if "VIEW" in vars(module)
    ]
    return {view.name: view for view in sorted(views, key=lambda view: view.position)}
