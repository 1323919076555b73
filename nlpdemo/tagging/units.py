"""How a text is cut for tagging: passages, sentences, and words as the training data has them."""

from collections.abc import Sequence
from itertools import pairwise

import regex

from nlpdemo.limits import WORD_CHARACTERS
from nlpdemo.text.patterns import WORD
from nlpdemo.text.spans import Span

# These keep their full stop in CoNLL, so a tagger has never learnt a tag for the stop alone.
_TITLES = "Bros|Capt|Co|Col|Corp|Dr|Gen|Gov|Inc|Jr|Lt|Ltd|Mrs?|Ms|Mt|Prof|Rep|Rev|Sen|Sgt|St"
_BEFORE_NUMBERS = "Jan|Feb|Mar|Apr|Aug|Sept?|Oct|Nov|Dec|No|Fig|approx"
_ABBREVIATION = rf"(?:[A-HJ-Z](?=\.\s\p{{Lu}})|{_TITLES}|(?:{_BEFORE_NUMBERS})(?=\.\s?\d))\."
_UNIT = regex.compile(f"{_ABBREVIATION} | {WORD.pattern}", WORD.flags)
_AFFIX = regex.compile(r"(?<=^[@#])(?=\w)|(?<=\w)(?=['’](?:s|d|ll|re|ve)$)", regex.IGNORECASE)

_SENTENCE_END = regex.compile(r"[.!?:。！？：][\"'”’)）]?\s*$")
WRAPPED_LINE_BYTES = 40
_STOP = regex.compile(r"[.!?。！？]+")
_CLOSING = regex.compile(r"[.!?。！？\"'”’)）」』]+")

# The treebanks also cut off n't, and cut at most hyphens. Runs such as !!! and -- stay whole.
_CLITIC = r"(?i:n['’]t|['’](?:s|d|m|ll|re|ve))(?!\w)"
_TREEBANK_WORD = regex.compile(
    rf"""(?<!\S){_CLITIC} | (?:etc|vs)\.(?=\s*[^\s\p{{Lu}}])
    | (?:\d{{3}}-){{1,2}}\d{{4}}\b
    | (?:\w{{1,40}}\.){{1,4}}(?:com|org|net|edu|pdf|doc|xls|html?|jpg)\b
    | [!?]{{2,}} | [-*=_<>$]{{2,}} | {_UNIT.pattern}""",
    WORD.flags,
)
_PREFIXES = "e|anti|co|counter|ex|inter|mid|multi|neo|non|over|post|pre|pro|re|semi|sub|un|vice"
_TREEBANK_CUT = regex.compile(
    rf"""(?<=\w)(?={_CLITIC}$) | (?<=^can)(?=not$) | (?<=^(?:gon|wan))(?=na$) | (?<=\d)(?=%$)
    | (?<=^(?:do|did|does|ca|wo|is|was|have))(?=nt$)
    | (?<=^\p{{L}}[\w'’-]*|^\d{{1,2}}-?|^\d{{4}}-?)(?<!^(?:{_PREFIXES})-?)
      (?:(?<=\w)(?=-[\w-]+$)|(?<=\w-)(?=[\w-]+$))""",
    regex.VERBOSE | regex.IGNORECASE,
)


def passages(text: str) -> list[Span]:
    """Lines, so that no name in a list runs into the next. A long line that breaks off in
    mid-sentence was only wrapped, as in a PDF, and is joined to the one below."""
    found, start = [], 0
    for line in regex.finditer(r".*(?:\n|$)", text):
        wrapped = len(line[0].encode()) > WRAPPED_LINE_BYTES and not _SENTENCE_END.search(line[0])
        if not wrapped and start < line.end():
            found.append(Span(text[start : line.end()], start, line.end()))
            start = line.end()
    return found


def tagging_units(text: str, language: str) -> list[Span]:
    """Words, or in Chinese each character. The @ of @Alice and the 's of Alice's stand apart."""
    units = []
    for match in _UNIT.finditer(text):
        start, end = match.span()
        if match["han"] and language == "zh":
            cuts = list(range(start, end + 1))
        else:
            cuts = [start, *(start + cut.start() for cut in _AFFIX.finditer(match[0])), end]
        units += [Span(text[a:b], a, b) for a, b in pairwise(cuts)]
    return units


def treebank_words(text: str) -> list[Span]:
    """English words as Universal Dependencies has them: do n't, well - known, 5 %."""
    words = []
    for match in _TREEBANK_WORD.finditer(text):
        start, end = match.span()
        inner = _TREEBANK_CUT.finditer(match[0]) if end - start <= WORD_CHARACTERS else ()
        cuts = [start, *(start + cut.start() for cut in inner), end]
        words += [Span(text[a:b], a, b) for a, b in pairwise(cuts)]
    return words


def sentences(text: str, words: Sequence[Span]) -> list[list[Span]]:
    """A sentence ends with its passage, or after a full stop and whatever closes on it."""
    ends = iter(passage.end for passage in passages(text))
    found: list[list[Span]] = []
    passage_end, stopped = 0, False
    for word in words:
        closes = stopped and word.start == found[-1][-1].end and _CLOSING.fullmatch(word.text)
        inside = stopped and word.start == found[-1][-1].end and word.text[0].islower()  # a.co.uk
        if word.start >= passage_end or (stopped and not (closes or inside)):
            found.append([])
        while word.start >= passage_end:
            passage_end = next(ends)
        found[-1].append(word)
        stopped = bool(closes or _STOP.fullmatch(word.text))
    return found
