"""When one row gives another away, so that the two must not be on both sides of a split."""

import unicodedata
from collections.abc import Iterator, Sequence

SHARED_CHARACTERS = 30  # at the start or the end of two versions of a review
SHARED_WORDS = 5  # in a row, in two phrases of one sentence


def fingerprint(text: str) -> str:
    """Equal for texts that differ only in case, spaces, punctuation or character width."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", text).casefold())) or text


def marks(text: str) -> set[str]:
    """Texts that share a mark are one review, though one may have a reply or a typo."""
    whole = fingerprint(text)
    return {whole, whole[:SHARED_CHARACTERS], whole[-SHARED_CHARACTERS:]}


class Phrases:
    """Recognises the parts of some sentences. SST-2 has a row for each phrase of a sentence."""

    def __init__(self, sentences: Sequence[str] = ()) -> None:
        self._runs: set[tuple[str, ...]] = set()
        for sentence in sentences:
            self.add(sentence, shortest=2)

    def add(self, sentence: str, shortest: int = SHARED_WORDS) -> None:
        for size in range(shortest, SHARED_WORDS + 1):
            self._runs.update(_runs(sentence.split(), size))

    def __contains__(self, text: str) -> bool:
        words = text.split()
        return not self._runs.isdisjoint(_runs(words, min(len(words), SHARED_WORDS)))


def whole_sentences(rows: Sequence[tuple[str, str]]) -> Iterator[tuple[str, str]]:
    """Of labelled phrases, those that are part of no longer one."""
    longer = Phrases()
    for text, label in sorted(rows, key=lambda row: -len(row[0])):
        if len(text.split()) >= SHARED_WORDS and text not in longer:
            yield text, label
        longer.add(text)


def _runs(words: list[str], size: int) -> Iterator[tuple[str, ...]]:
    return (tuple(words[i : i + size]) for i in range(len(words) - size + 1))
