"""How a normalised text is cut for tagging: into words as the training data has them."""

from itertools import pairwise

import regex

from nlpdemo.limits import WORD_CHARACTERS
from nlpdemo.text.patterns import WORD
from nlpdemo.text.sentences import WORD_OR_ABBREVIATION, sentences
from nlpdemo.text.spans import Span

_AFFIX = regex.compile(r"(?<=^[@#])(?=\w)|(?<=\w)(?='(?:s|d|ll|re|ve)$)", regex.IGNORECASE)

# The treebanks also cut off n't, and cut at most hyphens. Runs such as !!! and -- stay whole.
_CLITIC = r"(?i:n't|'(?:s|d|m|ll|re|ve))(?!\w)"
_TREEBANK_WORD = regex.compile(
    rf"""(?<!\S){_CLITIC} | (?:etc|vs)\.(?=\s*[^\s\p{{Lu}}])
    | (?:\d{{3}}-){{1,2}}\d{{4}}\b
    | (?:\w{{1,40}}\.){{1,4}}(?:com|org|net|edu|pdf|doc|xls|html?|jpg)\b
    | [!?]{{2,}} | [-*=_<>$]{{2,}} | {WORD_OR_ABBREVIATION.pattern}""",
    WORD.flags,
)
_PREFIXES = "e|anti|co|counter|ex|inter|mid|multi|neo|non|over|post|pre|pro|re|semi|sub|un|vice"
_TREEBANK_CUT = regex.compile(
    rf"""(?<=\w)(?={_CLITIC}$) | (?<=^can)(?=not$) | (?<=^(?:gon|wan))(?=na$) | (?<=\d)(?=%$)
    | (?<=^\p{{L}}[\w'-]*|^\d{{1,2}}-?|^\d{{4}}-?)(?<!^(?:{_PREFIXES})-?)
      (?:(?<=\w)(?=-[\w-]+$)|(?<=\w-)(?=[\w-]+$))""",
    regex.VERBOSE | regex.IGNORECASE,
)


def tagging_units(text: str, language: str) -> list[Span]:
    """Words, or in Chinese each character. The @ of @Alice and the 's of Alice's stand apart."""
    units = []
    for match in WORD_OR_ABBREVIATION.finditer(text):
        start, end = match.span()
        if match["han"] and language == "zh":
            cuts = list(range(start, end + 1))
        else:
            cuts = [start, *(start + cut.start() for cut in _AFFIX.finditer(match[0])), end]
        units += [Span(text[a:b], a, b) for a, b in pairwise(cuts)]
    return units


def tagging_sentences(text: str, language: str) -> list[list[Span]]:
    return sentences(text, tagging_units(text, language))


def treebank_words(text: str) -> list[Span]:
    """English words as Universal Dependencies has them: do n't, well - known, 5 %."""
    words = []
    for match in _TREEBANK_WORD.finditer(text):
        start, end = match.span()
        inner = _TREEBANK_CUT.finditer(match[0]) if end - start <= WORD_CHARACTERS else ()
        cuts = [start, *(start + cut.start() for cut in inner), end]
        words += [Span(text[a:b], a, b) for a, b in pairwise(cuts)]
    return words
