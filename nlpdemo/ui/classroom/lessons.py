"""The lessons, which are TOML files. docs/teaching.md describes them for an instructor."""

import tomllib
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from nlpdemo import settings
from nlpdemo.data.files import read_text
from nlpdemo.errors import InputError
from nlpdemo.text.language import LANGUAGES
from nlpdemo.ui.core import assets
from nlpdemo.ui.core.examples import with_samples

BUILT_IN = {file.name: file for file in assets.find("lessons/*.toml")}
DEPLOYED = assets.UI / "lessons"  # where `nlpdemo deploy` puts an instructor's, in a Space

Words = dict[str, str]  # by language


@dataclass(frozen=True)
class Step:
    predict: Words
    explain: Words
    fields: dict[str, Any]
    shows: Sequence[str]  # what the result says in English, for the tests to hold the step to
    in_chinese: "Step | None" = None  # with another example, for the Chinese interface

    def version(self, language: str) -> "Step":
        return self.in_chinese if self.in_chinese and language == "zh" else self

    @property
    def versions(self) -> list["Step"]:
        return [self, self.in_chinese] if self.in_chinese else [self]


@dataclass(frozen=True)
class Exercise:
    question: Words
    answer: Words


@dataclass(frozen=True)
class Lesson:
    file: str
    tab: str
    title: Words
    steps: list[Step]
    exercises: list[Exercise]


def read_all(tabs: Collection[str]) -> list[Lesson]:
    """The built-in ones and the instructor's, which replace any of the same file name and tab."""
    files = [*BUILT_IN.values(), *sorted(DEPLOYED.glob("*.toml")), *settings.own_lessons().values()]
    read = (read_lesson(file, tabs) for file in files)
    return list({(lesson.file, lesson.tab): lesson for lesson in read}.values())


def read_lesson(file: Path, tabs: Collection[str]) -> Lesson:
    try:
        content = tomllib.loads(read_text(file))
    except tomllib.TOMLDecodeError as error:
        raise InputError("lesson_syntax", name=file.name, cause=error) from None

    def keys(table: Any, place: str, needed: list[str], optional: Sequence[str] = ()) -> Any:
        if not isinstance(table, dict) or not {*needed} <= table.keys() <= {*needed, *optional}:
            allowed = [*needed, *(f"[{name}]" for name in optional)]
            raise InputError("lesson_keys", name=file.name, place=place, keys=allowed)
        return table

    def words(value: Any, place: str) -> Words:
        """One language may stand for both."""
        given: Words = keys(
            {"en": value} if isinstance(value, str) else value, place, [], LANGUAGES
        )
        if not given or not all(isinstance(text, str) for text in given.values()):
            raise InputError("lesson_value", name=file.name, place=place)
        return dict.fromkeys(LANGUAGES, next(iter(given.values()))) | given

    def tables(name: str) -> list[tuple[str, Any]]:
        if not isinstance(found := content.get(name, []), list) or not (found or name != "steps"):
            raise InputError("lesson_value", name=file.name, place=f"[[{name}]]")
        return [(f"{name} {number}", table) for number, table in enumerate(found, 1)]

    def step(place: str, table: Any) -> Step:
        keys(table, place, ["predict", "explain", "fields"], ["shows", "in_chinese"])
        try:
            fields = with_samples(table["fields"])
        except (AttributeError, KeyError, OSError):
            raise InputError("lesson_value", name=file.name, place=f"{place}, fields") from None
        texts = (words(table[name], f"{place}, {name}") for name in ("predict", "explain"))
        own = Step(next(texts), next(texts), fields, table.get("shows", ()))
        if "in_chinese" not in table:
            return own
        place += ", in_chinese"
        other = keys(table.pop("in_chinese"), place, ["fields"], ["shows"])
        chinese = step(place, table | {"shows": ()} | other)
        return replace(own, in_chinese=replace(chinese, fields=fields | chinese.fields))

    def exercise(place: str, table: Any) -> Exercise:
        keys(table, place, names := ["question", "answer"])
        return Exercise(*(words(table[name], f"{place}, {name}") for name in names))

    keys(content, file.name, ["tab", "title", "steps"], ["exercises"])
    if content["tab"] not in list(tabs):
        raise InputError("lesson_tab", name=file.name, tabs=list(tabs))
    steps = [step(*entry) for entry in tables("steps")]
    exercises = [exercise(*entry) for entry in tables("exercises")]
    return Lesson(file.name, content["tab"], words(content["title"], "title"), steps, exercises)
