"""The records of a JSON or JSON Lines file."""

import io
import json
from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path
from typing import Any

from nlpdemo.data import files
from nlpdemo.data.tables.columns import TEXT, called
from nlpdemo.errors import InputError

Records = Iterator[tuple[int, dict[str, Any]]]  # each with its number, from 1


def read_records(text: str, name: str) -> tuple[Records, str]:
    """Also what their numbers count: "line", or "record" in an array, which may be one line."""
    is_lines = files.kind(Path(name)) != ".json"
    try:
        whole = json.loads(text)
    except (ValueError, RecursionError) as error:
        if not (is_lines or _begins_as_lines(text)):
            raise InputError("bad_json", name=name, line=getattr(error, "lineno", 1)) from None
        return _json_lines(text, name), "line"
    if not (is_lines and isinstance(whole, dict)) and (items := _items(whole)) is not None:
        return enumerate(map(_as_record, items), 1), "record"
    if not isinstance(whole, dict):
        raise InputError("bad_json_line", name=name, line=1)
    return iter([(text.count("\n", 0, text.index("{")) + 1, whole)]), "line"


def _begins_as_lines(text: str) -> bool:
    """A file of JSON Lines is often named .json."""
    try:
        json.loads(text.lstrip().partition("\n")[0] or "{}")
    except (ValueError, RecursionError):
        return False
    return True


def _json_lines(text: str, name: str) -> Records:
    for number, line in enumerate(io.StringIO(text), 1):
        if line.strip():
            try:
                record = json.loads(line.lstrip("\ufeff"))
            except (ValueError, RecursionError):
                record = None
            if not isinstance(record, dict):
                raise InputError("bad_json_line", name=name, line=number)
            yield number, record


def _items(whole: Any) -> list[Any] | None:
    """An array, bare or inside an object, or any of pandas' layouts. None for a single record."""
    if not isinstance(whole, dict):
        return whole if isinstance(whole, list) else None
    values = list(whole.values())
    if any(isinstance(values[i], str) for i in called(list(whole), TEXT[:1])):
        return None
    match whole:
        case {"columns": list(names), "data": list(rows)} if _all(list, rows):
            return [dict(zip(map(str, names), row, strict=False)) for row in rows]
    arrays = [value for value in values if isinstance(value, list) and _all(dict, value)]
    if len(arrays) == 1:
        return arrays[0]
    if _all(list, values) and not arrays:  # a list for each column
        return [dict(zip(whole, row, strict=True)) for row in zip_longest(*values)]
    if _all(dict, values):
        if not called(list(whole), TEXT) and called(list(values[0]), TEXT):  # records by their id
            return values
        index = dict.fromkeys(key for column in values for key in column)
        return [{name: column.get(key) for name, column in whole.items()} for key in index]
    return None


def _all(kind: type, values: list[Any]) -> bool:
    return bool(values) and all(isinstance(value, kind) for value in values)


def _as_record(item: Any) -> dict[str, Any]:
    if isinstance(item, list):
        return {str(position): value for position, value in enumerate(item, 1)}
    return item if isinstance(item, dict) else {"text": item}
