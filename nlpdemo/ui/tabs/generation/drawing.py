"""Makes a view of a function that yields templates with their values.

Those are kept, so that a change of language redraws a text and does not write another.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from nlpdemo.topics.generation import decoding
from nlpdemo.ui.core.jobs import Update
from nlpdemo.ui.core.page import Fields
from nlpdemo.ui.core.view import Context, View
from nlpdemo.ui.tabs.generation.request import Parts, Prompt, Request

Draw = Callable[[Request[Any]], Iterator[Parts]]


@dataclass
class Drawn:
    form: Prompt | None = None
    seed: int | None = None
    parts: Parts = field(default_factory=dict)
    place: dict[str, Any] = field(default_factory=dict)


def view(name: str, position: int, form: type[Prompt], draw: Draw, **options: Any) -> View:
    show = partial(_show, draw)
    return View(name, position, form, show, place_of=_place_of, as_shown=_with_seed, **options)


def _show(draw: Draw, form: Prompt, context: Context) -> Iterator[Update]:
    t, kept = context.t, context.kept(Drawn)
    again = context.redrawing and kept.form == form
    if again and not context.interrupting:
        yield {output: t.render(template, **x) for output, (template, x) in kept.parts.items()}
        return
    if again:  # cut short by a new language, it starts anew
        context = replace(context, picked=_unstopped(kept.place))
    same_seed = context.redrawing or "at" in context.picked
    seed = kept.seed if same_seed and kept.seed is not None else decoding.new_seed()
    request, drawn, blank = Request(form, context, seed), Parts(), {"counts": ""}
    for parts in draw(request):
        yield blank | {
            output: t.render(part[0], **part[1]) if isinstance(part, tuple) else part
            for output, part in parts.items()
        }
        # A replaced job never returns from a yield, so it cannot overwrite what a newer one keeps.
        drawn |= {output: part for output, part in parts.items() if isinstance(part, tuple)}
        kept.form, kept.seed, kept.parts, blank = request.form, request.seed, drawn, {}
        kept.place = dict(request.place)


def _place_of(context: Context) -> dict[str, Any]:
    """A text that is still being written is shared whole, as it is about to be."""
    place, job = context.kept(Drawn).place, context.state.jobs.get("main")
    return _unstopped(place) if job and not job.stopped else place


def _unstopped(place: dict[str, Any]) -> dict[str, Any]:
    return {name: x for name, x in place.items() if name != "stopped" and x is not None}


def _with_seed(fields: Fields, context: Context) -> Fields:
    """An empty seed box meant the seed that was drawn for the text on the page."""
    drawn = context.kept(Drawn).seed
    return fields | {
        "seed": (fields["seed"] or "").strip() or ("" if drawn is None else str(drawn))
    }
