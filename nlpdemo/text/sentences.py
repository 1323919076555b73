"""Where sentences end."""

from collections.abc import Sequence

import regex

from nlpdemo.limits import is_blank
from nlpdemo.text.line_breaks import wraps
from nlpdemo.text.normalisation import edited, normalise
from nlpdemo.text.patterns import WORD
from nlpdemo.text.spans import Span

# These keep their full stop, which ends no sentence. The taggers' training data has them so too.
_TITLES = "Bros|Capt|Co|Col|Corp|Dr|Gen|Gov|Inc|Jr|Lt|Ltd|Mrs?|Ms|Mt|Prof|Rep|Rev|Sen|Sgt|St"
_BEFORE_NUMBERS = "Jan|Feb|Mar|Apr|Aug|Sept?|Oct|Nov|Dec|No|Fig|approx"
_ABBREVIATION = rf"(?:[A-HJ-Z](?=\.\s\p{{Lu}})|{_TITLES}|(?:{_BEFORE_NUMBERS})(?=\.\s?\d))\."
WORD_OR_ABBREVIATION = regex.compile(f"{_ABBREVIATION} | {WORD.pattern}", WORD.flags)

_STOP = regex.compile(r"[.!?。！？]+")
_CLOSING = regex.compile(r"[.!?。！？\"'”’)）」』]+")
_INNER_STOP = regex.compile(r"\p{Ll}{2}[.!?] \p{Lu}|[。！？]\p{Han}")
WIDEST_WRAP = 130  # characters


def lines(text: str) -> list[Span]:
    """Each line with its line break. In a normalised text, no word or name runs past one."""
    return [Span(line[0], *line.span()) for line in regex.finditer(r".*\n|.+", text)]


def filled_lines(text: str) -> list[str]:
    """For a box with one text a line: the lines that are not blank, without spaces around them."""
    return [line.strip() for line in text.split("\n") if not is_blank(line)]


def paragraphs(text: str) -> list[str]:
    """As `filled_lines`, but a text that was wrapped, as in a PDF, has its paragraphs again.

    Two unrelated lines can look like a wrap, so it takes a text of narrow lines that mostly do,
    and in which sentences end anywhere in a line.
    """
    given = filled_lines(text)
    if len(given) < 4 or max(map(len, given)) > WIDEST_WRAP:
        return given
    at_ends = sum(bool(_CLOSING.fullmatch(line[-1])) for line in given)
    if sum(len(_INNER_STOP.findall(line)) for line in given) < max(at_ends / 2, 1):
        return given
    joined = filled_lines(edited(text, "wrap", wraps(text)).text)
    return joined if 2 * len(joined) <= len(given) else given


def sentence_spans(text: str) -> list[Span]:
    """The sentences of a text as it was given."""
    clean = normalise(text)
    words = [Span(word[0], *word.span()) for word in WORD_OR_ABBREVIATION.finditer(clean.text)]
    edges = [(sentence[0].start, sentence[-1].end) for sentence in sentences(clean.text, words)]
    return [clean.restore(Span(clean.text[start:end], start, end)) for start, end in edges]


def sentences(text: str, words: Sequence[Span]) -> list[list[Span]]:
    """A normalised text's words, by sentence. One ends with its line, or after a full stop."""
    ends = iter(line.end for line in lines(text))
    found: list[list[Span]] = []
    line_end, stopped = 0, False
    for word in words:
        closes = stopped and word.start == found[-1][-1].end and _CLOSING.fullmatch(word.text)
        inside = stopped and word.text[0].islower() and _may_go_on(found[-1][-1], word)
        if word.start >= line_end or (stopped and not (closes or inside)):
            found.append([])
        while word.start >= line_end:
            line_end = next(ends)
        found[-1].append(word)
        stopped = bool(closes or _STOP.fullmatch(word.text))
    return found


def _may_go_on(stop: Span, word: Span) -> bool:
    """As in a.co.uk, "Wait... what?" and '"Who?" she asked.'"""
    return word.start == stop.end or stop.text.endswith("..") or not _STOP.fullmatch(stop.text)
