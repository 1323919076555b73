"""Pasted text is read as it looks. Training and every model go through `normalise`.

Text from a PDF or a web page is full of characters that look like the ones on a keyboard and are
not: ﬁ for fi, the radical ⼤ for 大, a soft hyphen inside a word. Each rule here finds one kind of
them. The edits are remembered, so that a result can point into the text as it was given.
"""

import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from operator import attrgetter
from typing import TypeVar

import regex

from nlpdemo.text.line_breaks import wraps
from nlpdemo.text.patterns import HAN
from nlpdemo.text.spans import Span
from nlpdemo.text.traditional import simplifications

AnySpan = TypeVar("AnySpan", bound=Span)
Replacement = tuple[int, int, str]  # the start and end of a stretch, and what takes its place

_EMOJI = r"[\p{Extended_Pictographic}\p{Emoji_Modifier}]"
# A joiner or a selector that shapes an emoji, a keycap or a flag is part of what one sees.
_INVISIBLE = regex.compile(
    rf"""(?=[\p{{Default_Ignorable_Code_Point}}\p{{Cc}}])
    (?: (?<={_EMOJI}\ufe0f?)\u200d(?={_EMOJI}) (*SKIP)(*FAIL)
      | (?:(?<={_EMOJI})\ufe0f | \ufe0f(?=\u20e3)) (*SKIP)(*FAIL)
      | (?<=\U0001f3f4)[\U000e0020-\U000e007f]+ (*SKIP)(*FAIL)
      | \xad[ ]*\r?\n(?=\p{{L}})
      | [^\s\x1c-\x1f] )""",
    regex.VERBOSE,
)
_SPACE = regex.compile(r"\r\n|[^\S \t\n]|[\x1c-\x1f]")

# Unicode's NFKC is right for these. It is not used on everything, as it would turn 10² into 102.
_VARIANT = regex.compile(
    r"""[\p{dt=Font}\p{dt=Wide}\p{dt=Narrow}\p{Radical}[\p{dt=Compat}&&[\p{L}\p{Nl}]]\u2010\u2011
        [\p{dt=Canonical}&&\p{NFC_QC=N}]]""",
    regex.V1,
)
_CHINESE_PUNCTUATION = "，！？：；（）～￥"  # full-width on a Chinese keyboard too
# PDFs use these simplified radicals for whole characters, and NFKC knows nothing of them.
_LOOKALIKES = str.maketrans(
    "⺎⺒⺟⺠⻁⻄⻅⻆⻉⻋⻑⻒⻓⻔⻗⻘⻙⻚⻛⻜⻝⻡⻢⻣⻤⻥⻦⻧⻨⻩⻪⻫⻬⻭⻮⻯⻰⻱⻲⻳⼾\u2010\u2011",
    "兀巳母民虎西见角贝车長镸长门雨青韦页风飞食首马骨鬼鱼鸟卤麦黄黾斉齐歯齿竜龙龜亀龟户--",
)
_ACCENTED = regex.compile(r"\P{M}[\p{M}&&\p{NFC_QC=M}]\p{M}{0,8}", regex.V1)

_LATIN = regex.compile(r"[A-Za-z]")
_TYPESET = regex.compile(r"[“”„‘’…，！？：；（）～]")
_TYPED = str.maketrans("“”„‘’", '"""\'\'')

_APOSTROPHE = regex.compile(
    r"(?<=\p{Latin})(?:[’‘´ʼ′](?=\p{Latin})|`(?=(?i:s|t|d|m|ll|re|ve)\b))",
)
# "cant" and "wont" are nouns too, as in "the cant of politics" and "as was his wont".
_LOST_APOSTROPHE = regex.compile(
    r"""(?<![\w@\#./-])
    (?: (?:is|are|was|were|do|does|did|has|have|had|could|would|should|must|need|ai)n\Kt
      | (?<!\b(?:the|of|his|her|its|my|our|your|their)\s)(?:can|won)\Kt(?!\sto\b)
      | (?:that|what|there)\Ks | (?:you|they)\K[rv]e
    )(?![\w@/-]|\.\w)""",
    regex.VERBOSE | regex.IGNORECASE,
)


@dataclass(frozen=True)
class Edit:
    rule: str  # a key of RULES
    before: Span  # in the text that the rule was given
    after: Span  # in the text that it left


@dataclass(frozen=True)
class Normalised:
    source: str
    text: str
    passes: list[list[Edit]]  # the edits of each rule that found any, in order

    @property
    def edits(self) -> list[Edit]:
        return [edit for edits in self.passes for edit in edits]

    def source_offsets(self, start: int, end: int) -> tuple[int, int]:
        """Where `text[start:end]` came from. A part of a ligature gets all of it."""
        for edits in reversed(self.passes):
            start, end = _start_before(edits, start), _end_before(edits, end)
        return start, max(start, end)

    def restore(self, span: AnySpan) -> AnySpan:
        """A span of `text` as the span of `source` that it stands for."""
        if not self.passes:
            return span
        start, end = self.source_offsets(span.start, span.end)
        return replace(span, text=self.source[start:end], start=start, end=end)

    def find_all(self, spans: Iterable[Span]) -> list[Span]:
        """The other way: what each span of `source` has become in `text`."""
        origins = [self.source_offsets(i, i + 1)[0] for i in range(len(self.text))]
        edges = ((bisect_left(origins, x.start), bisect_left(origins, x.end)) for x in spans)
        return [Span(self.text[start:end], start, end) for start, end in edges]


def normalise(source: str) -> Normalised:
    text, passes = source, []
    plain = text.isascii() and text.isprintable()  # most English, which needs only the one rule
    for rule in ["lost_apostrophe"] if plain else RULES:
        if found := list(RULES[rule](text)):
            text, edits = _apply(rule, text, found)
            passes.append(edits)
    return Normalised(source, text, passes)


def edited(source: str, rule: str, replacements: Iterable[Replacement]) -> Normalised:
    """For a change that only some models need."""
    text, edits = _apply(rule, source, replacements)
    return Normalised(source, text, [edits] if edits else [])


def spelling(word: str) -> str:
    """A word as a vocabulary keeps it."""
    return normalise(word).text.lower()


def _invisible(text: str) -> Iterator[Replacement]:
    return ((*match.span(), "") for match in _INVISIBLE.finditer(text))


def _spaces(text: str) -> Iterator[Replacement]:
    for match in _SPACE.finditer(text):
        yield *match.span(), " " if unicodedata.category(match[0][0]) == "Zs" else "\n"


def _variants(text: str) -> Iterator[Replacement]:
    for match in _VARIANT.finditer(text):
        usual = unicodedata.normalize("NFKC", match[0].translate(_LOOKALIKES))
        if usual != match[0] and match[0] not in _CHINESE_PUNCTUATION:
            yield *match.span(), usual


def _accents(text: str) -> Iterator[Replacement]:
    for match in () if unicodedata.is_normalized("NFC", text) else _ACCENTED.finditer(text):
        if (composed := unicodedata.normalize("NFC", match[0])) != match[0]:
            yield *match.span(), composed


def _punctuation(text: str) -> Iterator[Replacement]:
    """Only outside Chinese, where curly quotes and wide commas are what the keyboard gives."""
    for match in _TYPESET.finditer(text) if not HAN.search(text) and _LATIN.search(text) else ():
        yield *match.span(), unicodedata.normalize("NFKC", match[0].translate(_TYPED))


def _apostrophes(text: str) -> Iterator[Replacement]:
    return ((*match.span(), "'") for match in _APOSTROPHE.finditer(text))


def _lost_apostrophes(text: str) -> Iterator[Replacement]:
    return ((*match.span(), f"'{match[0]}") for match in _LOST_APOSTROPHE.finditer(text))


RULES = {
    "invisible": _invisible,
    "space": _spaces,
    "variant": _variants,
    "accent": _accents,
    "traditional": simplifications,
    "wrap": wraps,
    "punctuation": _punctuation,
    "apostrophe": _apostrophes,
    "lost_apostrophe": _lost_apostrophes,
}


def _apply(rule: str, text: str, found: Iterable[Replacement]) -> tuple[str, list[Edit]]:
    pieces, edits, copied, shift = [], [], 0, 0
    for start, end, new in found:
        pieces += [text[copied:start], new]
        after = Span(new, start + shift, start + shift + len(new))
        edits.append(Edit(rule, Span(text[start:end], start, end), after))
        copied, shift = end, after.end - end
    return "".join([*pieces, text[copied:]]), edits


def _start_before(edits: list[Edit], start: int) -> int:
    """What was deleted just before a span is no part of it."""
    if not (count := bisect_right(edits, start, key=attrgetter("after.start"))):
        return start
    edit = edits[count - 1]
    return edit.before.start if start < edit.after.end else edit.before.end + start - edit.after.end


def _end_before(edits: list[Edit], end: int) -> int:
    if not (count := bisect_left(edits, end, key=attrgetter("after.start"))):
        return end
    edit = edits[count - 1]
    return edit.before.end + max(end - edit.after.end, 0)
