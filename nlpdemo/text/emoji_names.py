"""No vocabulary here has emoji, but each has the words of their names: 😡 is "enraged face"."""

from collections.abc import Iterator

import regex

from nlpdemo.text.normalisation import Normalised, Replacement, edited

_SKIN_TONE = regex.compile(r"(?<=\S)\p{Emoji_Modifier}")
_PICTURE = regex.compile(r"[\p{Extended_Pictographic}\p{Regional_Indicator}]")
_SYMBOLS = regex.compile(r"[^\s\p{L}]{1,64}")  # the library is slow on a long chain of emoji
_EMOTICON = regex.compile(r"[:;=]-?[()DP]|<3|[\^T]_[\^T]")


def has_emoji(text: str) -> bool:
    """A face of punctuation marks counts too."""
    return bool(_PICTURE.search(text) or _EMOTICON.search(text))


def name_emoji(text: str, language: str) -> Normalised:
    """Each emoji as Unicode's name for it, in brackets. Its skin tone is left out."""
    return edited(text, "emoji", _names(text, language) if _PICTURE.search(text) else ())


def _names(text: str, language: str) -> Iterator[Replacement]:
    import emoji

    for run in _SYMBOLS.finditer(text):
        for found in emoji.emoji_list(run[0]):
            name = emoji.demojize(_SKIN_TONE.sub("", found["emoji"]), ("[", "]"), language)
            spaced = name if language == "zh" else f" {name} "
            start, end = (run.start() + found[edge] for edge in ("match_start", "match_end"))
            yield start, end, spaced.replace("_", " ")
