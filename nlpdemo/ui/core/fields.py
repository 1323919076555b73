"""What a field can hold, whether its value comes from the browser, a link or a lesson."""

from typing import Any

import gradio as gr

from nlpdemo import limits
from nlpdemo.errors import InputError

_KINDS: dict[type, tuple[type, ...]] = {
    gr.Textbox: (str,),
    gr.Number: (int, float),
    gr.Checkbox: (bool,),
}


def sent_value(component: Any, sent: Any) -> Any:
    """The browser sends a table's headings along with its rows."""
    return sent["data"] if isinstance(component, gr.Dataframe) and isinstance(sent, dict) else sent


def check_value(name: str, field: Any, value: Any) -> Any:
    def rows_of(kind: type | tuple[type, ...], rows: Any) -> bool:
        return isinstance(rows, list) and all(isinstance(row, kind) for row in rows)

    if isinstance(field, gr.Slider):
        limits.check_number(name, value, field.minimum, field.maximum)
    elif isinstance(field, gr.Radio | gr.Dropdown | gr.CheckboxGroup):
        several = isinstance(field, gr.CheckboxGroup)
        if several and not isinstance(value, list):
            raise InputError("bad_field", name=name)
        for choice in value if several else [value]:
            limits.check_choice(name, choice, [str(own) for _, own in field.choices])
    elif isinstance(field, gr.Dataframe):
        cells = (str, int, float, type(None))
        if not (rows_of(list, value) and all(len(x) == 3 and rows_of(cells, x) for x in value)):
            raise InputError("bad_field", name=name)
        limits.check_count(len(value), limits.RULES, "too_many_lines")
    elif value is not None and type(value) not in _KINDS[type(field)]:
        raise InputError("bad_field", name=name)
    return value
