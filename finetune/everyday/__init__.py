"""Short sentences about anything: the opinions, facts and emoji that visitors type.

All are model-written and model-labelled. Training rows are composed from the patterns in
`<language>.toml`; the validation and test rows beside them were each written whole. Sentences with
names in them are composed from `names-<language>.toml`.
"""

import random
import re
import tomllib
from pathlib import Path
from string import Formatter
from typing import Any

from nlpdemo.data.examples import Review, Sentence
from nlpdemo.data.tables.table import read_table
from nlpdemo.topics.classification.protocol import NEUTRAL, POLAR

# The rows that are drawn, before repeats are dropped.
OPINIONS, OTHERS, FRAGMENTS, WITH_NAMES = 3500, 4800, 2500, 3000
_UNIT = {"en": re.compile(r"(\w+|\S)( ?)"), "zh": re.compile(r"(\S)( ?)")}
_FOLDER = Path(__file__).parent


def splits(language: str) -> dict[str, list[Review]]:
    tables = {s: read_table(_FOLDER / f"{language}-{s}.csv") for s in ("validation", "test")}
    written = {s: list(map(Review, table.texts, table.labels)) for s, table in tables.items()}
    return {"train": compose(language)} | written


def relations() -> list[list[list[str]]]:
    """For each relation, such as singular and plural, some pairs of English words."""
    lines = (_FOLDER / "analogies-en.txt").read_text("utf-8").splitlines()
    return [[pair.split(":") for pair in line.split()] for line in lines if line[0] != "#"]


def read_grammar(name: str) -> dict[str, Any]:
    return tomllib.loads((_FOLDER / f"{name}.toml").read_text("utf-8").replace("|\n", "|"))


def fragments(language: str) -> list[Review]:
    slots, draw = read_grammar(language)["slots"], random.Random(0)
    return [Review(_filled(slots["fragment"], slots, draw), NEUTRAL) for _ in range(FRAGMENTS)]


def with_names(language: str) -> list[Sentence]:
    grammar, draw = read_grammar(f"names-{language}"), random.Random(0)
    patterns = draw.choices(grammar["patterns"].split("|"), k=WITH_NAMES)
    return [_tagged(pattern, grammar["slots"], language, draw) for pattern in patterns]


def _tagged(pattern: str, slots: dict[str, str], language: str, draw: random.Random) -> Sentence:
    """A slot whose name is in capitals is an entity of that kind."""
    text, tags = "", dict[int, str]()  # by the offset of a character
    for fixed, slot, *_ in Formatter().parse(pattern):
        start = len(text + fixed)
        text += fixed + (_filled(slots[slot], slots, draw) if slot else "")
        if slot and slot.isupper():
            tags |= dict.fromkeys(range(start, len(text)), f"I-{slot}") | {start: f"B-{slot}"}
    if text[-1].isalnum() and draw.random() < 0.5:
        text = text[0].upper() + text[1:] + ("。" if language == "zh" else ".")
    words = list(_UNIT[language].finditer(text))
    joined = frozenset(i for i, word in enumerate(words) if not word[2])
    return Sentence(
        tuple(word[1] for word in words), tuple(tags.get(x.start(), "O") for x in words), joined
    )


def compose(language: str) -> list[Review]:
    grammar, draw = read_grammar(language), random.Random(0)

    def drawn(kind: str, count: int) -> list[dict[str, Any]]:
        return draw.choices(grammar[kind], [x["weight"] for x in grammar[kind]], k=count)

    rows = [_opinion(topic, grammar, draw) for topic in drawn("topics", OPINIONS)]
    rows += [
        Review(_filled(kind["patterns"], grammar["slots"], draw), kind["label"])
        for kind in drawn("sentences", OTHERS)
    ]
    # Neither a full stop nor a capital says anything about the label.
    endings = (draw.choice(grammar["endings"]) if x.text[-1].isalnum() else "" for x in rows)
    return [
        Review(draw.choice([x.text[0], x.text[0].upper()]) + x.text[1:] + ending, x.label)
        for x, ending in zip(rows, endings, strict=True)
    ]


def _opinion(topic: dict[str, Any], grammar: dict[str, Any], draw: random.Random) -> Review:
    """Fill a pattern with a subject and a word; it keeps the word's polarity or flips it."""
    patterns = grammar["patterns"][topic["patterns"]]
    words = [topic["negative"].split("|"), topic["positive"].split("|")]
    polarity, flips = draw.randrange(2), draw.random() < 0.4
    text = draw.choice(patterns["flip" if flips else "keep"].split("|")).format(
        subject=draw.choice(topic["subjects"].split("|")),
        word=draw.choice(words[polarity]),
        opposite=draw.choice(words[1 - polarity]),
    )
    return Review(text, POLAR[polarity ^ flips])


def _filled(choices: str, slots: dict[str, str], draw: random.Random) -> str:
    """One of the choices, with each {slot} in it filled from that slot's own choices."""
    parts = Formatter().parse(draw.choice(choices.split("|")))
    return "".join(
        text + (_filled(slots[slot], slots, draw) if slot else "") for text, slot, *_ in parts
    )
