"""Words with offsets, for Chinese, English or a mixture of the two."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from nlpdemo.runtime.progress import track
from nlpdemo.text import jieba_segmenter
from nlpdemo.text.normalisation import normalise, spelling
from nlpdemo.text.patterns import HAN, WORD, is_word, whole_word
from nlpdemo.text.spans import Span

MODES = ("precise", "full", "search")

# jieba's HMM takes quadratic time, and real text has punctuation far sooner than this.
LONGEST_BLOCK = 1000
LONGEST_TAGGED_BLOCK = 200


@dataclass(frozen=True)
class Dictionary:
    """How often jieba's own corpus of newspapers and novels had each word."""

    frequencies: Mapping[str, int]
    total: int


def segment(
    text: str, mode: str = "precise", hmm: bool = True, dictionary: Sequence[str] = ()
) -> list[Span]:
    """Split a text into words and punctuation. The options are jieba's, so affect only Chinese.

    In full and search mode the words overlap.
    """
    clean = normalise(text)
    return [clean.restore(word) for word in split_words(clean.text, mode, hmm, dictionary)]


def split_words(
    text: str, mode: str = "precise", hmm: bool = True, dictionary: Sequence[str] = ()
) -> list[Span]:
    """As `segment`, for a text that has been normalised."""
    offsets: list[tuple[int, int]] = []
    segmenter = None
    for start, end in track(_blocks(text), "reading"):
        block = text[start:end]
        if len(block) > 1 and HAN.search(block):
            segmenter = segmenter or _segmenter(dictionary)
            for at in track(range(start, end, LONGEST_BLOCK), "reading"):
                part = block[at - start :][:LONGEST_BLOCK]
                offsets += [(at + i, at + j) for i, j in _cut(segmenter, part, mode, hmm)]
        else:
            offsets.append((start, end))
    return [Span(text[start:end], start, end) for start, end in offsets]


def terms(text: str) -> list[str]:
    """The words of a text as a vocabulary keeps them: normalised, lower-case, no punctuation."""
    return [span.text.lower() for span in split_words(normalise(text).text) if is_word(span.text)]


def search_terms(text: str) -> list[str]:
    """As `terms`, with the words inside words: 天气 in 今天天气, "known" in "well-known"."""
    words = (span.text.lower() for span in split_words(normalise(text).text, "search"))
    return [part for word in words if is_word(word) for part in _parts(word.removesuffix("'s"))]


def _parts(word: str) -> list[str]:
    joins_words = "-" in word and word.replace("-", "").isalnum() and not word.startswith("-")
    return word.split("-") if joins_words else [word]


def quick_words(text: str, as_trained: Callable[[str], str] = str) -> list[str]:
    """Normalised words and punctuation, for classifying many texts: no offsets, and no HMM.

    The HMM guesses at names that the dictionary lacks. It doubles the time, and adds no accuracy.
    """
    words: list[str] = []
    text = as_trained(spelling(text))
    cut = _segmenter(()).cut if HAN.search(text) else None
    for match in WORD.finditer(text):
        if cut and match.lastgroup:
            words += cut(match[0], HMM=False)
        else:
            words.append(match[0])
    return words


def flagged_words(text: str) -> Iterator[tuple[Span, str]]:
    """A normalised text's words with jieba's tags. Its tagger has its own HMM, so may differ."""
    for start, end in track(_blocks(text), "reading"):
        if not HAN.search(block := text[start:end]):
            flag = "eng" if block[0].isalpha() else "m" if is_word(block) else "x"
            yield Span(block, start, end), flag
            continue
        for at in track(range(start, end, LONGEST_TAGGED_BLOCK), "reading"):
            for word, flag in jieba_segmenter.tagger().cut(text[at:end][:LONGEST_TAGGED_BLOCK]):
                yield Span(text[at : at + len(word)], at, at := at + len(word)), flag


def find_word(word: str, text: str) -> Span | None:
    """Its first occurrence as a whole word, however either of them is typeset."""
    clean = normalise(text)
    match = whole_word(normalise(word).text).search(clean.text)
    return clean.restore(Span(match[0], *match.span())) if match and match[0] else None


def jieba_dictionary(own_words: Sequence[str] = ()) -> Dictionary:
    segmenter = _segmenter(own_words)
    return Dictionary(segmenter.FREQ, segmenter.total)


def _blocks(text: str) -> list[tuple[int, int]]:
    """The pattern's tokens, with Chinese joined to the letters it touches (T恤, 卡拉OK)."""
    blocks: list[tuple[int, int]] = []
    open_end = -1  # where the last block ends, if it may still grow
    for match in WORD.finditer(text):
        token = match[0]
        joins = bool(match["han"]) or (token.isascii() and token.isalnum())
        if joins and match.start() == open_end:
            blocks[-1] = (blocks[-1][0], match.end())
        else:
            blocks.append(match.span())
        open_end = match.end() if joins else -1
    return blocks


def _cut(segmenter: Any, block: str, mode: str, hmm: bool) -> Iterator[tuple[int, int]]:
    if mode == "full":
        yield from _every_word(segmenter, block)
        return
    jieba_mode = "search" if mode == "search" else "default"
    for _, start, end in segmenter.tokenize(block, jieba_mode, HMM=hmm):
        yield start, end


def _every_word(segmenter: Any, block: str) -> Iterator[tuple[int, int]]:
    """jieba's full mode, read off its word lattice because `cut_all` gives no offsets."""
    letters = {match.start(): match.end() for match in WORD.finditer(block) if not match["han"]}
    covered = 0
    for start, lasts in segmenter.get_DAG(block).items():
        ends = [last + 1 for last in lasts if last > start]
        if start in letters and start >= covered and letters[start] > max(ends, default=0):
            ends = [letters[start]]
        elif not ends and start >= covered:
            ends = [start + 1]
        for end in ends:
            yield start, end
        covered = ends[-1] if ends else covered


def _segmenter(dictionary: Sequence[str]) -> Any:
    return jieba_segmenter.segmenter([normalise(word).text for word in dictionary])
