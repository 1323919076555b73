"""A source's rows become train, validation and test, with no held-out text in train."""

import random
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Generic, TypeVar

from nlpdemo.data.examples import Review, Sentence
from nlpdemo.data.leakage import Phrases, fingerprint
from nlpdemo.data.parallel import Pair
from nlpdemo.data.questions import Question
from nlpdemo.data.registry import REGISTRY
from nlpdemo.data.sense_tags import SenseTagged
from nlpdemo.data.splits import SEED, stratified
from nlpdemo.errors import InputError

Row = TypeVar("Row", Review, Sentence, SenseTagged, Pair, Question)
T = TypeVar("T")

HELD_OUT_SHARE, MOST_HELD_OUT = 0.1, 2000


@dataclass(frozen=True)
class Splits(Generic[Row]):
    name: str
    train: list[Row]
    validation: list[Row]
    test: list[Row]
    test_split: str = "test"  # what the source calls the rows in `test`

    def introduce(self) -> None:
        """Show what was read, since a file can be misunderstood in ways only its owner sees."""
        sizes = (len(part) for part in (self.train, self.validation, self.test))
        print(
            "{}: {:,} rows to train on, {:,} to validate, {:,} to test.".format(self.name, *sizes)
        )
        print(f"  For example: {str(self.validation[0])[:300]}")


def sample(rows: list[T], most: int | None, seed: int) -> list[T]:
    return rows if most is None or most >= len(rows) else random.Random(seed).sample(rows, most)


def short_name(source: str) -> str:
    """What a card and the page call a source: never the folders above a file."""
    return Path(source).resolve().name if Path(source).exists() else source


def three_ways(
    source: str, parts: dict[str, list[Row]], stratum: Callable[[Row], str]
) -> Splits[Row]:
    """A split that the source lacks is cut from train, the same way whatever the run's seed."""
    known = REGISTRY.get(source)
    test_split = known.test_split if known else "test"
    if known and "train" not in parts:  # a copy without its training file is cut afresh
        parts = {"train": [row for rows in parts.values() for row in rows]}
    parts["test"] = parts.pop(test_split, [])
    train = parts.get("train", [])
    if len({fingerprint(row.text) for row in train}) < 3:
        raise InputError("too_few_rows", name=short_name(source))
    share = min(HELD_OUT_SHARE, MOST_HELD_OUT / len(train))
    if known and known.nested_phrases:
        long_rows = [row for row in train if len(row.text.split()) >= 15]
        parts["validation"] = sample(long_rows, round(share * len(train)) // 5, SEED)
        held_out = Phrases([row.text for row in parts["validation"]])
        train = [row for row in train if row.text not in held_out]
    if known and known.most_validation and (offered := parts.get("validation")):
        parts["validation"] = sample(offered, known.most_validation, SEED)
        train = train + [row for row in offered if row not in parts["validation"]]
    missing: list[str] = [split for split in ("validation", "test") if not parts.get(split)]
    if missing:
        texts, strata = [row.text for row in train], [stratum(row) for row in train]
        cuts = stratified(texts, strata, [share] * len(missing))
        for split, rows in zip(["train", *missing], cuts, strict=True):
            parts[split] = [train[i] for i in sorted(rows)]
        train = parts["train"]
    return Splits(short_name(source), train, parts["validation"], parts["test"], test_split)


def without_overlap(sets: list[Splits[Row]]) -> list[Splits[Row]]:
    """Across all the sets: no test text in validation, no held-out text or repeat in train."""
    distinct = {fingerprint(row.text): row.marks for splits in sets for row in splits.train}
    uses = Counter(mark for marks in distinct.values() for mark in marks)
    # An opening that many texts have is a form's own wording, and no sign of a copy.
    wording = {mark for mark, count in uses.items() if count > max(len(distinct) / 100, 5)}

    def marks(rows: list[Row]) -> set[str]:
        return {m for r in rows for m in (r.marks - wording) | {fingerprint(r.text)}}

    tested = marks([row for splits in sets for row in splits.test])
    held_out = tested | marks([row for splits in sets for row in splits.validation])
    seen: set[str] = set()
    cleaned = []
    for splits in sets:
        train = []
        for row in splits.train:
            if held_out.isdisjoint(marks([row])) and (key := fingerprint(row.text)) not in seen:
                seen.add(key)
                train.append(row)
        validation = [row for row in splits.validation if tested.isdisjoint(marks([row]))]
        if not seen or (splits.validation and not validation):
            raise InputError("too_few_rows", name=splits.name)
        cleaned.append(replace(splits, train=train, validation=validation))
    return cleaned
