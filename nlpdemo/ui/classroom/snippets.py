"""The Python that reproduces a tab's result. It is the tab's snippet.jinja, over its fields.

`place` is where the visitor is in the result, such as the sentence or the head that they chose.
"""

from functools import cache
from typing import Any

import jinja2

from nlpdemo.text.patterns import split_list
from nlpdemo.text.sentences import filled_lines, paragraphs
from nlpdemo.ui.core import assets
from nlpdemo.ui.core.panel import text_language

# Each value goes in as its `repr`, so whatever the visitor typed stays inside its quotes.
_code = jinja2.Environment(finalize=repr, undefined=jinja2.StrictUndefined, trim_blocks=True)
_code.filters |= {
    "lines": filled_lines,
    "paragraphs": paragraphs,
    "listed": split_list,
    "language": text_language,
}


def snippet(tab: str, fields: dict[str, Any], place: dict[str, Any] | None = None) -> str:
    values = {name: "" if value is None else value for name, value in fields.items()}
    return _template(tab).render(values, place=place or {}).strip()


@cache
def _template(tab: str) -> jinja2.Template:
    file = assets.UI / "tabs" / tab / "snippet.jinja"
    return _code.from_string(file.read_text("utf-8"))
