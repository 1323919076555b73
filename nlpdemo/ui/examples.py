"""Each tab's one-click examples."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from nlpdemo.corpora.sources import SAMPLES, sample_text


@dataclass(frozen=True)
class Example:
    label: dict[str, str]  # by language
    fields: dict[str, Any]
    opens: Sequence[str] = ()  # the tab opens with it, for these interface languages
    fails: bool = False  # it shows the method going wrong


def examples(tab: str) -> list[Example]:
    return _every_example()[tab]


def with_samples(fields: dict[str, Any]) -> dict[str, Any]:
    """A field's value may be `{ sample = "name" }`, for the text of samples/name.txt."""
    return {k: sample_text(v["sample"]) if isinstance(v, dict) else v for k, v in fields.items()}


@cache
def _every_example() -> dict[str, list[Example]]:
    tabs = tomllib.loads((SAMPLES / "examples.toml").read_text("utf-8"))
    return {
        tab: [Example(**entry | {"fields": with_samples(entry["fields"])}) for entry in entries]
        for tab, entries in tabs.items()
    }
