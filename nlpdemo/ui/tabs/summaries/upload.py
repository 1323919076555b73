"""Puts an uploaded article in the tab's box, and draws the tab."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from nlpdemo.data.articles import read_article
from nlpdemo.ui.core.jobs import Update
from nlpdemo.ui.core.view import Context
from nlpdemo.ui.core.wiring import Action, Wiring


def wire(wiring: Wiring, button: Any) -> Wiring:
    outputs = wiring.panel.outputs
    action = Action(partial(_receive, wiring), clears=outputs, draws=[*outputs, "article"])
    wiring.on([button.upload], action, given=button)
    return wiring


def _receive(wiring: Wiring, _: Any, context: Context) -> Iterator[Update]:
    filled = {"article": read_article(Path(context.given))}
    yield filled
    anew = Context(context.state, fields=context.fields | filled, placed=context.placed)
    yield from wiring.perform(wiring.show, anew)
