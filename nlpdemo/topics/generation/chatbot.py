"""A chatbot of keyword rules: it understands nothing, and one can always say why it answered."""

from collections.abc import Sequence
from dataclasses import dataclass

from nlpdemo import limits
from nlpdemo.text.patterns import split_phrases
from nlpdemo.text.segmentation import find_word
from nlpdemo.text.spans import Span


@dataclass(frozen=True)
class Rule:
    intent: str
    keywords: list[str]
    reply: str


@dataclass(frozen=True)
class Match:
    rule: Rule
    row: int  # of the table, from 1
    found: list[Span]  # one for each keyword that the message has


def read_rules(rows: Sequence[Sequence[object]]) -> list[Rule]:
    """From rows of intent, keywords and reply. Commas part the keywords, so one may be a phrase."""
    limits.check_count(len(rows), limits.RULES, "too_many_lines")
    rules = []
    for row in rows:
        cells = ["" if cell is None else str(cell) for cell in (*row, "", "", "")[:3]]
        intent, keywords, reply = (
            limits.check_text(x, 500, allow_blank=True).strip() for x in cells
        )
        rules.append(Rule(intent, list(dict.fromkeys(split_phrases(keywords))), reply))
    return rules


def matches(rules: Sequence[Rule], message: str) -> list[Match]:
    """The rules that fire, the winner first: it has the most keywords, or else the earlier row."""
    fired = []
    for row, rule in enumerate(rules, 1):
        if found := [hit for keyword in rule.keywords if (hit := find_word(keyword, message))]:
            fired.append(Match(rule, row, sorted(found, key=lambda span: span.start)))
    return sorted(fired, key=lambda match: -len(match.found))
