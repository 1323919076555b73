"""A probabilistic context-free grammar, as NLTK writes one:  NP -> Det N [0.6] | 'I' [0.4]"""

import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from graphlib import CycleError, TopologicalSorter

import regex

from nlpdemo import limits
from nlpdemo.errors import InputError
from nlpdemo.text.normalisation import normalise, spelling
from nlpdemo.text.patterns import HAN, WORD, is_word
from nlpdemo.text.spans import Span

TOLERANCE = 0.011  # so that three rules of 0.33 add up to 1

_LABEL = r"\w[\w$/-]{0,19}?"
_LINE = regex.compile(rf"(?P<label>{_LABEL})\s*(?:->|→)(?P<choices>.*)")
_CHOICE = regex.compile(
    rf"""(?: ['"‘“](?P<word>[^\s"“”]{{1,{limits.WORD_CHARACTERS}}})['"’”]
           | (?P<children>{_LABEL})(?:\s+(?P<children>{_LABEL}))* )
         \s* (?:[\[【]\s*(?P<probability>\d*\.?\d+)\s*[\]】])?""",
    regex.VERBOSE,
)
_COMMENT = regex.compile(r"(?:^|\s)#.*")


@dataclass(frozen=True)
class Rule:
    label: str
    children: tuple[str, ...]  # one label or two; none if the rule gives a word
    word: str  # as `terminal` spells it
    probability: float


@dataclass(frozen=True)
class Grammar:
    start: str  # the label of the first rule
    rules: list[Rule]  # each that has one child comes after all the rules for that child

    def words_of(self, sentence: str) -> list[Span]:
        """Chinese is cut at the grammar's longest words. Punctuation that it lacks is left out."""
        clean = normalise(limits.check_text(sentence, limits.MODEL_CHARACTERS))
        known = sorted({rule.word for rule in self.rules} - {""}, key=len, reverse=True)
        chinese = "".join(f"{regex.escape(x)}|" for x in known if HAN.search(x))
        pattern = rf"{chinese}(?:(?!{chinese}$)\p{{Han}})+|{WORD.pattern}"
        words = []
        for found in regex.finditer(pattern, clean.text, WORD.flags | regex.IGNORECASE):
            word = clean.restore(Span(found[0], *found.span()))
            if terminal(found[0]) in known:
                words.append(word)
            elif is_word(found[0]):
                raise InputError("not_in_grammar", word=word.text[: limits.WORD_CHARACTERS])
        limits.check_count(len(words), limits.CHART_WORDS, "too_many_chart_words")
        if not words:
            raise InputError("empty_text")
        return words


def terminal(word: str) -> str:
    """A word as a rule keeps it. On its own, nothing tells whether ！ is Chinese punctuation."""
    return unicodedata.normalize("NFKC", spelling(word))


def read_grammar(text: str) -> Grammar:
    text = limits.check_text(text, limits.GRAMMAR_CHARACTERS, allow_blank=True)
    by_label: dict[str, list[Rule]] = defaultdict(list)
    for number, line in enumerate(text.split("\n"), 1):
        for rule in _rules(_COMMENT.sub("", normalise(line).text).strip(), number):
            if any(
                (x.children, x.word) == (rule.children, rule.word) for x in by_label[rule.label]
            ):
                raise InputError("repeated_rule", line=number)
            by_label[rule.label].append(rule)
    if not by_label:
        raise InputError("no_rules")
    for child in (x for rules in by_label.values() for rule in rules for x in rule.children):
        if child not in by_label:
            raise InputError("undefined_label", label=child)
    below = {x: [r.children[0] for r in own if len(r.children) == 1] for x, own in by_label.items()}
    try:
        order = list(TopologicalSorter(below).static_order())
    except CycleError as cycle:
        raise InputError("rule_cycle", labels=" → ".join(reversed(cycle.args[1]))) from None
    return Grammar(next(iter(by_label)), [x for label in order for x in _weighed(by_label[label])])


def _rules(line: str, number: int) -> Iterator[Rule]:
    """A rule that has no probability yet gets −1."""
    if not line:
        return
    if not (parts := _LINE.fullmatch(line)):
        raise InputError("not_a_production", line=number)
    for written in regex.split("[|｜]", parts["choices"]):
        if not (choice := _CHOICE.fullmatch(written.strip())):
            raise InputError("not_a_production", line=number)
        if len(children := tuple(choice.captures("children"))) > 2:
            raise InputError("too_many_children", line=number)
        word = terminal(choice["word"] or "")
        yield Rule(parts["label"], children, word, float(choice["probability"] or -1))


def _weighed(rules: list[Rule]) -> list[Rule]:
    """One label's rules. Those with no probability share what the others leave."""
    given = [rule.probability for rule in rules if rule.probability >= 0]
    left, open_ones = 1 - sum(given), len(rules) - len(given)
    if left < 1e-9 if open_ones else abs(left) > TOLERANCE:
        code = "nothing_left_to_share" if open_ones else "not_a_distribution"
        raise InputError(code, label=rules[0].label, total=sum(given))
    shared = (x if x.probability >= 0 else replace(x, probability=left / open_ones) for x in rules)
    return [rule for rule in shared if rule.probability]
