"""The page's words in the visitor's language, and the templates that they go into."""

import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

import jinja2

from nlpdemo.ui.core import assets, filters

# Every value is escaped on its way into a template, so a visitor's text stays text.
_templates = jinja2.Environment(
    loader=jinja2.FileSystemLoader(assets.find("templates")),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.filters |= {
    "chance": filters.chance,
    "columns": filters.columns,
    "direction": filters.direction,
    "large": filters.large,
    "spelt_out": filters.spelt_out,
    "visible": filters.visible,
    "number": filters.number,
    "percent": filters.percent,
}


@cache
def catalogue() -> dict[str, dict[str, str]]:
    """Every string by its key ("tokens.title") and language. A file's name begins its keys."""
    files = assets.find("locales/*.toml")
    tables = {file.stem: tomllib.loads(file.read_text("utf-8")) for file in files}
    return dict(_flatten(tables, ""))


def _flatten(table: dict[str, Any], prefix: str) -> Iterator[tuple[str, dict[str, str]]]:
    for name, value in table.items():
        if isinstance(value.get("en"), str):
            yield prefix + name, value
        else:
            yield from _flatten(value, f"{prefix}{name}.")


def known_language(sent: object) -> str:
    """The interface's language, whatever the browser has sent for it."""
    return "zh" if sent == "zh" else "en"


@dataclass(frozen=True)
class Strings:
    language: str

    def __call__(self, key: str, /, **values: object) -> str:
        """A string may have an `en_one` beside its `en`, for when `n` is 1."""
        versions = catalogue()[key]
        singular = versions.get(f"{self.language}_one") if values.get("n") == 1 else None
        return (singular or versions[self.language]).format(**values)

    def __contains__(self, key: str) -> bool:
        return key in catalogue()

    def label(self, name: str) -> str:
        """A class's name. Only those that our own models use are translated."""
        return self(key) if (key := f"common.labels.{name}") in self else name

    def dataset(self, name: str) -> str:
        return self(key) if (key := f"common.data.{name}") in self else name

    def render(self, template: str, **values: object) -> str:
        return _templates.get_template(f"{template}.html").render(t=self, **values)
