"""Each tab's one-click examples, which are in its examples.toml."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from nlpdemo.data.sources import sample_text
from nlpdemo.ui.core import assets


@dataclass(frozen=True)
class Example:
    label: dict[str, str]  # by language
    fields: dict[str, Any]
    opens: Sequence[str] = ()  # the tab opens with it, for these interface languages
    fails: bool = False  # it shows the method going wrong


@cache
def examples(tab: str) -> list[Example]:
    file = assets.UI / "tabs" / tab / "examples.toml"
    entries = tomllib.loads(file.read_text("utf-8"))["examples"]
    return [Example(**entry | {"fields": with_samples(entry["fields"])}) for entry in entries]


def with_samples(fields: dict[str, Any]) -> dict[str, Any]:
    """A field's value may be `{ sample = "name" }`, for the text of samples/name.txt."""
    return {k: sample_text(v["sample"]) if isinstance(v, dict) else v for k, v in fields.items()}
