"""Whether a text is Chinese, English, or something that no model here can read."""

from functools import cache
from typing import Any

import regex

from nlpdemo.errors import InputError
from nlpdemo.limits import check_choice
from nlpdemo.text.patterns import EMAIL, HAN, URL, narrow

LANGUAGES = ("en", "zh")

_ADDRESS = regex.compile(f"{URL}|{EMAIL}", regex.V1)
_LATIN_WORD = regex.compile(r"\p{Latin}+(?:'\p{Latin}+)*")
_OTHER_LETTER = regex.compile(r"[\p{L}--[\p{Han}\p{Latin}\p{Common}]]", regex.V1)
_KANA = regex.compile(r"[\p{Hiragana}\p{Katakana}]")

# Rare languages are left out: short English text is mistaken for them far more often than seen.
_LATIN_LANGUAGES = "ca cs da de es fi fr hr hu id it ms nl no pl pt ro sv sw tl tr vi".split()


def check_language(language: str | None) -> str | None:
    return None if language is None else check_choice("language", language, LANGUAGES)


def detect(text: str) -> str | None:
    """Gives "zh", "en" or "other"; None for a text with no letters."""
    text = _ADDRESS.sub(" ", narrow(text))
    han, other = len(HAN.findall(text)), len(_OTHER_LETTER.findall(text))
    words = _LATIN_WORD.findall(text)
    # Capitalised words are mostly names, which appear in any language: "iPhone 15 Pro 不错".
    plain = [word for word in words if word.islower() or word == "I"]
    if other > han + sum(map(len, words)) or len(_KANA.findall(text)) > max(han / 4, len(plain), 1):
        return "other"
    if han and han >= 1.5 * len(plain):
        return "zh"
    if not words:
        return None
    sample = " ".join(dict.fromkeys(words[:1] + plain[:100]))
    return "other" if plain and _is_foreign(sample) else "en"


def model_language(text: str, language: str | None = None) -> str:
    """The language given, or else the one detected. There must be a model for it."""
    found = check_language(language) or detect(text)
    if found is None:
        raise InputError("no_words")
    if found not in LANGUAGES:
        raise InputError("unsupported_language")
    return found


def _is_foreign(words: str) -> bool:
    """A few words say little, so English is assumed unless another language is far likelier."""
    probability = dict(_identifier().rank(words))
    rival = max(probability[language] for language in _LATIN_LANGUAGES)
    return bool(rival > 0.15 and rival > 15 * probability["en"])


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
