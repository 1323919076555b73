"""The ways in which corpora tag their entities, each rewritten as BIO."""

import re
from collections.abc import Sequence

UNTYPED = "ENTITY"  # the label of an entity in a corpus whose tags are only B, I and O

_PREFIXED = re.compile(r"(?P<place>[BIMESLUW])[-_](?P<label>.+)", re.IGNORECASE)
_SUFFIXED = re.compile(r"(?P<label>.+)[-_](?P<place>[BIMESLUW])")
_UNTYPED = re.compile(r"(?P<place>[BIMESLUW])(?P<label>)")
_UNPLACED = re.compile(r"(?P<place>)(?P<label>[A-Z][A-Z_]+)")  # IO tags, as Stanford's tagger has
_OUTSIDE = ("O", "o")


def spelling_of(tags: Sequence[str]) -> re.Pattern[str]:
    """The pattern that fits most of a file's tags: B-PER, PER-B, B alone, or PER alone."""
    # Without an O among them, bare tags are those of word segmentation or parts of speech.
    bare = [_UNTYPED, _UNPLACED] if "O" in tags else []
    distinct = set(tags)
    return max([_PREFIXED, _SUFFIXED, *bare], key=lambda p: len([*filter(p.fullmatch, distinct)]))


def fits(tag: str, spelling: re.Pattern[str]) -> bool:
    return tag in _OUTSIDE or bool(spelling.fullmatch(tag))


def to_bio(tags: Sequence[str], spelling: re.Pattern[str]) -> tuple[str, ...]:
    """One sentence's tags, from BIO, BIOES, BMES, BILOU, BMEWO or IO.

    S, U and W are an entity of one word, M is its middle, and E and L are its last word.
    """
    rewritten: list[str] = []
    closed = False  # the word before was the last of its entity
    for tag in tags:
        if not (found := spelling.fullmatch(tag)) or tag in _OUTSIDE:
            rewritten.append("O")
            closed = False
            continue
        place, label = found["place"].upper(), found["label"] or UNTYPED
        continues = bool(rewritten) and rewritten[-1][2:] == label and not closed
        begins = place in ("B", "S", "U", "W") or (not continues and (closed or place != "I"))
        rewritten.append(f"{'B' if begins else 'I'}-{label}")
        closed = place in ("S", "U", "W", "E", "L")
    return tuple(rewritten)
