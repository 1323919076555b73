"""The parts of speech of Universal Dependencies."""

import regex

from nlpdemo.text.patterns import HAN

UNIVERSAL = "NOUN PROPN PRON VERB AUX ADJ ADV DET NUM ADP PART CCONJ SCONJ INTJ PUNCT SYM X".split()
JOINT = "/"  # a model learns both tags as one, NOUN/NNS, so that they never disagree

_EMOJI = regex.compile(r"(?!\p{P})[\p{Emoji_Presentation}\p{Extended_Pictographic}]")


def evident_tags(word: str, language: str) -> tuple[str, str] | None:
    """No treebank has emoji, and the English ones have no Chinese. A tagger could only guess."""
    if _EMOJI.match(word):
        return "SYM", "SYM"
    return ("X", "FW") if language == "en" and HAN.match(word) else None
