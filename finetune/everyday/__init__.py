"""Short sentences about anything, often negated: what visitors type and review sets lack.

All are model-written and model-labelled. Training rows are composed from the patterns in
`<language>.toml`; the validation and test rows beside them were each written whole.
"""

import random
import tomllib
from pathlib import Path
from typing import Any

from nlpdemo.data.examples import Review
from nlpdemo.data.tables.table import read_table
from nlpdemo.topics.classification.protocol import POLAR

ROWS = 4000
_FOLDER = Path(__file__).parent


def splits(language: str) -> dict[str, list[Review]]:
    tables = {s: read_table(_FOLDER / f"{language}-{s}.csv") for s in ("validation", "test")}
    written = {s: list(map(Review, table.texts, table.labels)) for s, table in tables.items()}
    return {"train": compose(language)} | written


def read_grammar(language: str) -> dict[str, Any]:
    return tomllib.loads((_FOLDER / f"{language}.toml").read_text("utf-8"))


def compose(language: str) -> list[Review]:
    """Fill patterns with a subject and a word; a pattern keeps the word's polarity or flips it."""
    grammar = read_grammar(language)
    draw = random.Random(0)
    rows = []
    for topic in draw.choices(grammar["topics"], [t["weight"] for t in grammar["topics"]], k=ROWS):
        patterns = grammar["patterns"][topic["patterns"]]
        words = [topic["negative"].split("|"), topic["positive"].split("|")]
        polarity, flips = draw.randrange(2), draw.random() < 0.45
        text = draw.choice(patterns["flip" if flips else "keep"].split("|")).format(
            subject=draw.choice(topic["subjects"].split("|")),
            word=draw.choice(words[polarity]),
            opposite=draw.choice(words[1 - polarity]),
        )
        rows.append(Review(text + draw.choice(grammar["endings"]), POLAR[polarity ^ flips]))
    return rows
