"""Tells a line that was only wrapped, as in a PDF or an e-mail, from one that really ends.

A headline, an item of a list and a line of verse all end without a full stop, so that is no sign
of a wrap. A break is removed only where the words around it or the paragraph's shape show one.
"""

from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from pathlib import Path

import regex

from nlpdemo.text.jieba_segmenter import segmenter
from nlpdemo.text.spans import Span

ENGLISH_WORDS = Path(__file__).with_name("english_words.txt")  # by `finetune.english_words`
NARROWEST = 30  # columns of a wrapped paragraph. A Chinese character takes two
RAGGED = 0.88  # a full line is at least this share of the widest, since letters differ in width
WINDOW = 8  # Chinese characters on each side of a break, among which to look for a word

_PARAGRAPH = regex.compile(r"^[ \t]*+.+(?:\n[ \t]*+.+)+", regex.MULTILINE)
_LINE = regex.compile(r"[^ \t\n](?:.*[^ \t\n])?")
_WIDE = regex.compile(r"[\p{Han}\u3000-\u303f\uff00-\uff60]")
_ENDED = regex.compile(r"(?r)[.!?:;。！？：；…][\"'”’)）」』]*$")
_ITEM = regex.compile(
    r"[-*#>]\s|[•·●▪]|\(?(?:\d{1,2}|[a-z])[.)]\s|（?[\d一二三四五六七八九十]{1,2}[、）]"
)
_FULL_STOP = regex.compile(r"\p{Ll}{2}\. \p{Lu}|。")
_SENTENCE_END = regex.compile(r"[.!?]\W*$|。")
_LEADS_ON = regex.compile(r"(?r)(?<=\w )(?:a|an|the|of|and|or|to|in|at|for|with|by|from|as)$")
_TAIL = regex.compile(r"(?:[\w'-]+ ){0,2}[\p{Latin}'-]+[.!?]$|\p{Han}{1,3}[。！？]|\p{Han}，")
_BEFORE_HYPHEN = regex.compile(r"(?r)[\p{Latin}\d]+(?=-$)")
_AFTER_HYPHEN = regex.compile(r"[\p{Latin}\d]+")
_NEVER_LAST, _NEVER_FIRST = (
    ",，、（“《在和与及把被从将对",
    "，。、；！？）”》的了们",
)  # in a sentence
_PREFIXES = "be con de dis em en im in inter mis out over pre pro re sub un under".split()


def wraps(text: str) -> Iterator[tuple[int, int, str]]:
    """The start and end of each break that is a wrap, and what was there before the wrapping."""
    for paragraph in _PARAGRAPH.finditer(text) if "\n" in text else ():
        lines = [Span(line[0], *line.span()) for line in _LINE.finditer(text, *paragraph.span())]
        wrapped = _wrapped_lines([line.text for line in lines])
        for i, (line, below) in enumerate(pairwise(lines)):
            if halves := _hyphenated(line.text, below.text):
                yield line.end - is_one_word(*halves), below.start, ""
            elif i in wrapped:
                chinese = _WIDE.match(line.text[-1]) or _WIDE.match(below.text)
                yield line.end, below.start, "" if chinese else " "


def is_one_word(left: str, right: str) -> bool:
    """Whether the hyphen came with the break, as in inter-national and not in well-known."""
    if not (left + right).isalpha() or not (right.islower() or (left + right).isupper()):
        return False
    left, right, known = left.lower(), right.lower(), _english_words()
    return left + right in known or left in _PREFIXES or not {left, right} <= known


def _hyphenated(line: str, below: str) -> tuple[str, str] | None:
    left, right = _BEFORE_HYPHEN.search(line), _AFTER_HYPHEN.match(below)
    return (left[0], right[0]) if left and right else None


def _wrapped_lines(lines: list[str]) -> set[int]:
    """Once one full line is known to run on, so do the others. Only the first may be a headline."""
    widths = [len(line) + len(_WIDE.findall(line)) for line in lines]
    widest = max(widths[1:-1] or widths, default=0)
    full, found = set(), set()
    for i, (line, below) in enumerate(pairwise(lines)):
        if _ITEM.match(below):
            continue
        next_word = 2 if _WIDE.match(below) else 1 + len(below.partition(" ")[0])
        if widths[i] + next_word >= max(RAGGED * widest, NARROWEST):
            full.add(i)
        if _breaks_a_phrase(line, below) or (i in full and _in_mid_sentence(line, below)):
            found.add(i)
    if not (found & full and any(map(_SENTENCE_END.search, lines))):
        return found
    headline = 1 not in full or abs(widths[0] - widest) > _slack(lines[0], widest)
    return found | (full - {0} if headline else full)


def _slack(line: str, widest: int) -> float:
    """By how many columns full lines differ. In Chinese, any character can end one."""
    return 2 if _WIDE.match(line[-1]) else max((1 - RAGGED) * widest, 8)


def _breaks_a_phrase(line: str, below: str) -> bool:
    return bool(_LEADS_ON.search(line) or _hyphenated(line, below)) or _splits_word(line, below)


def _in_mid_sentence(line: str, below: str) -> bool:
    if _ENDED.search(line):
        return False
    goes_on = below[0].islower() or line[-1] in _NEVER_LAST or below[0] in _NEVER_FIRST
    prose = _FULL_STOP.search(line) or line.count("，") > 1  # more clauses than a headline has
    return bool(goes_on or prose or _TAIL.match(below)) or _splits_word(line, below, guessing=True)


def _splits_word(line: str, below: str, guessing: bool = False) -> bool:
    """Whether jieba's likeliest path has a word across the break, as in 自然语⏎言.

    With `guessing`, also a name that is not in its dictionary, as in 王⏎小明.
    """
    left, right = regex.search(r"(?r)\p{Han}+$", line), regex.match(r"\p{Han}+", below)
    if not (left and right):
        return False
    if len(line) == len(below) == 2:  # in a list, 张三⏎李四 are two people and not the idiom
        return False
    before = left[0][-WINDOW:]
    words = segmenter().tokenize(before + right[0][:WINDOW], HMM=guessing)
    return any(start < len(before) < end for _, start, end in words)


@cache
def _english_words() -> frozenset[str]:
    return frozenset(ENGLISH_WORDS.read_text("utf-8").split())
