"""Carrying a visitor's inputs over the reload that follows a lost connection.

The browser holds them meanwhile (static/connection.js), so they outlast a restart and a new
sign-in. If the server is still the same one, it also has the visitor's runs and tables.
"""

import json
from contextlib import suppress
from dataclasses import dataclass
from typing import Any
from weakref import WeakValueDictionary

import gradio as gr

from nlpdemo.errors import InputError
from nlpdemo.ui.core.fields import check_value, sent_value
from nlpdemo.ui.core.page import INTERNAL, Page, Visit
from nlpdemo.ui.core.panel import Panel, scripts
from nlpdemo.ui.core.theme import KEPT_INPUTS

# JavaScript for what the browser has kept, and for the secret by which it knows this visit.
KEPT = f"sessionStorage.getItem('{KEPT_INPUTS}')"
VISIT = "(nlpdemo.visit ??= crypto.getRandomValues(new Uint32Array(4)).join('-'))"
_RESUME = f"""() => {{
    for (const name of JSON.parse({KEPT})?.switches ?? [])
        document.querySelector(`[data-switch=${{name}}]`).click();
    sessionStorage.removeItem('{KEPT_INPUTS}');
}}"""


@dataclass(frozen=True)
class Recovered:
    values: dict[Any, Any]  # by component
    tab: str | None
    remembered: bool  # the server still had the earlier visit


class Recovery:
    def __init__(self, page: Page) -> None:
        self.page, self.visits = page, WeakValueDictionary[str, Visit]()
        page.add_html(
            "connection",
            elem_id="connection",
            elem_classes="output",
            js_on_load=scripts("connection"),
        )

    def watch(self, demo: gr.Blocks, panels: list[Panel]) -> None:
        """Each change is noted in the browser alone. A box for a pasted table is no tab's field."""
        fields = [field for panel in panels for field in panel.fields.values()]
        boxes = [part for part in self.page.wording if isinstance(part, gr.Textbox)]
        self.inputs = {str(x.elem_id): x for x in [self.page.language, *fields, *boxes]}
        self.noting = _noting(self.inputs)
        demo.load(**self.noting)
        # Gradio searches the whole page for each input of a listener, so a keystroke notes few.
        for tab in dict.fromkeys(name.partition("-")[0] for name in self.inputs):
            own = {name: x for name, x in self.inputs.items() if name.partition("-")[0] == tab}
            gr.on([part.change for part in own.values()], **_noting(own))

    def resume_after(self, arrived: Any) -> None:
        arrived.then(**self.noting)
        arrived.success(None, js=_RESUME, **INTERNAL)

    def recover(self, visit: Visit, text: str) -> Recovered:
        kept, values = json.loads(text), {}
        for name, value in kept["inputs"].items():
            with suppress(KeyError, InputError):  # the server may be a later version
                part = self.inputs[name]
                values[part] = check_value(name, part, sent_value(part, value))
        if (earlier := self.visits.get(kept.get("visit"))) is not None:
            visit.tabs = earlier.tabs
            for state in visit.tabs.values():
                state.drawn = False
        return Recovered(values, kept.get("tab"), earlier is not None)


def _noting(parts: dict[str, Any]) -> dict[str, Any]:
    """The options of a listener that keeps these values in the browser."""
    pairs = f"{json.dumps(list(parts))}.map((id, i) => [id, values[i]])"
    note = f"Object.assign(nlpdemo.inputs ??= {{}}, Object.fromEntries({pairs}));"
    js = f"(...values) => {{ {note} }}"
    return INTERNAL | {"fn": None, "inputs": list(parts.values()), "js": js}
