"""Whether a text is Chinese, English, or something that no model here can read."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import regex

from nlpdemo.errors import InputError
from nlpdemo.limits import check_choice
from nlpdemo.text.normalisation import normalise
from nlpdemo.text.patterns import ADDRESS, HAN
from nlpdemo.text.stop_words import is_stop_word

LANGUAGES = ("en", "zh")

_LATIN_WORD = regex.compile(r"\p{Latin}+(?:'\p{Latin}+)*")
_OTHER_LETTER = regex.compile(r"[\p{L}--[\p{Han}\p{Latin}\p{Common}]]", regex.V1)
_GLUED = regex.compile(r"\p{Han}\p{Latin}|\p{Latin}\p{Han}")
_KANA = regex.compile(r"[\p{Hiragana}\p{Katakana}]")

# Rare languages are left out: short English text is mistaken for them far more often than seen.
_LATIN_LANGUAGES = "ca cs da de es fi fr hr hu id it ms nl no pl pt ro sv sw tl tr vi".split()


def check_language(language: str | None) -> str | None:
    return None if language is None else check_choice("language", language, LANGUAGES)


def detect(text: str) -> str | None:
    """Gives "zh", "en" or "other"; None for a text with no letters."""
    return _detect(text, _is_foreign)


def is_chinese(text: str) -> bool:
    """As `detect` has it, without loading the model that tells English from its neighbours."""
    return _detect(text, lambda *_: False) == "zh"


def _detect(text: str, is_foreign: Callable[[list[str], float], bool]) -> str | None:
    text = ADDRESS.sub(" ", normalise(text).text)
    han, other = len(HAN.findall(text)), len(_OTHER_LETTER.findall(text))
    words = _LATIN_WORD.findall(text)
    # Capitalised words are mostly names, which appear in any language: "iPhone 15 Pro 不错".
    plain = [word for word in words if word.islower() or (word.istitle() and is_stop_word(word))]
    if other > han + sum(map(len, words)) or len(_KANA.findall(text)) > max(han / 4, len(plain), 1):
        return "other"
    if han and not _quotes_chinese(text, han, plain):
        return "zh"
    if not words:
        return None
    if plain:
        return "other" if is_foreign(words[:1] + plain, 0.15) else "en"
    # All capitalised: shouting or a title, but perhaps only a list of names.
    return "other" if len(words) > 2 and is_foreign([w.lower() for w in words], 0.5) else "en"


def detect_among(texts: Sequence[str]) -> str | None:
    """The language of a data set, from texts all through it, as it may be sorted."""
    return detect(" ".join(text[:100] for text in texts[:: len(texts) // 50 + 1]))


def model_language(text: str, language: str | None = None) -> str:
    """The language given, or else the one detected. There must be a model for it."""
    found = check_language(language) or detect(text)
    if found is None:
        raise InputError("no_words")
    if found not in LANGUAGES:
        raise InputError("unsupported_language")
    return found


def _quotes_chinese(text: str, han: int, plain: list[str]) -> bool:
    """Tells "I love 北京" from "ipad pro不错": Chinese borrows English words, not grammar."""
    has_grammar = any(is_stop_word(word, negations_too=True) for word in plain)
    if has_grammar and not _GLUED.search(text):
        return 1.5 * len(plain) > han
    return len(plain) > 3 * han


def _is_foreign(words: list[str], least: float) -> bool:
    """A few words say little, so English is assumed unless another language is far likelier."""
    probability = dict(_identifier().rank(" ".join(dict.fromkeys(words[:100]))))
    likeliest = max(probability[language] for language in _LATIN_LANGUAGES)
    return bool(likeliest > least and likeliest > 15 * probability["en"])


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
