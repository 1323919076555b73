"""Phrases from a grammar of tag patterns, such as  NP: <DET>? <ADJ>* <NOUN>+"""

import time
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import attrgetter

import regex

from nlpdemo import limits
from nlpdemo.errors import InputError
from nlpdemo.topics.tagging.pos import Word

MATCHING_SECONDS = 0.5  # of processor time, for all the rules over all the text

_RULE = regex.compile(r"(?P<label>\w{1,20})\s*[:：]\s*(?:\{(?P<pattern>.*)\}|(?P<pattern>.*))")
_PIECE = regex.compile(r"\s*(?:<(?P<tags>[^<>]+)>|(?P<sign>[()|?*+]))")
_COMMENT = regex.compile(r"(?:^|\s)#.*")


@dataclass(frozen=True)
class Phrase:
    label: str
    parts: list["Phrase | Word"]

    @property
    def words(self) -> list[Word]:
        return [word for x in self.parts for word in (x.words if isinstance(x, Phrase) else [x])]

    def __str__(self) -> str:
        inside = (str(x) if isinstance(x, Phrase) else f"{x.text}/{x.tag}" for x in self.parts)
        return f"({self.label} {' '.join(inside)})"


@dataclass(frozen=True)
class Rule:
    line: int
    label: str
    pattern: regex.Pattern[str]


def read_grammar(grammar: str, tags: Collection[str]) -> list[Rule]:
    """A rule a line. It may use `tags`, and the labels of the rules above it."""
    grammar = limits.check_text(grammar, limits.GRAMMAR_CHARACTERS, allow_blank=True)
    rules: list[Rule] = []
    for number, line in enumerate(grammar.split("\n"), 1):
        if line := _COMMENT.sub("", line).strip():
            if not (rule := _RULE.fullmatch(line)):
                raise InputError("not_a_rule", line=number)
            known = {*tags, *(earlier.label for earlier in rules)}
            rules.append(Rule(number, rule["label"], _compile(rule["pattern"], known, number)))
    limits.check_count(len(rules), limits.RULES, "too_many_patterns")
    return rules


def chunk(words: Sequence[Word], rules: Sequence[Rule]) -> list[Phrase]:
    """A tree for each sentence. The rules run in order, each on what the earlier ones left."""
    trees, deadline = [], time.thread_time() + MATCHING_SECONDS
    for _, sentence in groupby(words, attrgetter("sentence")):
        parts: list[Phrase | Word] = list(sentence)
        for rule in rules:
            try:
                parts = _apply(rule, parts, max(deadline - time.thread_time(), 0.01))
            except TimeoutError:
                raise InputError("runaway_pattern", line=rule.line) from None
        trees.append(Phrase("S", parts))
    return trees


def _apply(rule: Rule, parts: list[Phrase | Word], seconds: float) -> list[Phrase | Word]:
    """The sentence is spelt <|NP|><|VERB|VBZ|>…, so that a regular expression can find phrases."""
    names = ([x.label] if isinstance(x, Phrase) else [x.tag, x.fine_tag] for x in parts)
    spelt = "".join(f"<|{'|'.join(own)}|>" for own in names)
    parts = list(parts)
    for match in reversed(list(rule.pattern.finditer(spelt, timeout=seconds, concurrent=True))):
        first, after = (spelt.count("<|", 0, at) for at in match.span())
        if first < after:
            parts[first:after] = [Phrase(rule.label, parts[first:after])]
    return parts


def _compile(pattern: str, known: set[str], line: int) -> regex.Pattern[str]:
    pieces, at, pattern = [], 0, pattern.strip()
    while at < len(pattern):
        if not (piece := _PIECE.match(pattern, at)):
            raise InputError("stray_in_pattern", line=line, found=pattern[at:].strip()[:20])
        sign = {"(": "(?:"}.get(piece["sign"], piece["sign"])
        pieces.append(sign or _one_of(piece["tags"].split("|"), known, line))
        at = piece.end()
    try:
        compiled = regex.compile("".join(pieces))
    except (regex.error, RecursionError):
        raise InputError("broken_pattern", line=line) from None
    if "<" not in compiled.pattern:
        raise InputError("broken_pattern", line=line)
    return compiled


def _one_of(names: list[str], known: set[str], line: int) -> str:
    """The expression for one word or phrase that has any of these tags. NN.* is NN, NNS, …"""
    tags = set[str]()
    for name in (name.strip().replace("\\", "") for name in names):
        stem = name.removesuffix(".*")
        if not (found := {x for x in known if x == name or (stem != name and x.startswith(stem))}):
            raise InputError("unknown_tag", line=line, tag=name[:20])
        tags |= found
    return rf"(?><[^>]*?\|(?:{'|'.join(map(regex.escape, sorted(tags)))})\|[^>]*>)"
