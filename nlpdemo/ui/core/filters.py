"""How templates write numbers and invisible characters."""

import regex

_SIGNS = {" ": "␣", "\n": "↵", "\t": "⇥"}
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_INVISIBLE = regex.compile(r"[\s\p{Cc}\xad]|\p{Bidi_Control}|^[\p{Cf}\p{Variation_Selector}]+$")


def visible(text: str) -> str:
    """A sign for each space, tab and line break, and a code point for whatever else is unseen."""
    return _INVISIBLE.sub(lambda match: "".join(map(_sign, match[0])), text)


def spelt_out(text: str) -> str:
    """With the code point of a character that is not on a keyboard, as two may look the same."""
    shown = visible(text)
    return f"{shown} (U+{ord(text):04X})" if len(shown) == 1 and not text.isascii() else shown


def _sign(character: str) -> str:
    return _SIGNS.get(character) or f"U+{ord(character):04X}"


def direction(word: str) -> str:
    """For a word whose pieces are isolated from each other, which `dir="auto"` would not see."""
    return "rtl" if regex.search(r"[\p{bc=R}\p{bc=AL}]", word) else "ltr"


def columns(text: str) -> int:
    """About how wide it is, in Latin letters. A Chinese character or an emoji takes two."""
    return len(text) + len(regex.findall(r"\p{East_Asian_Width=Wide}", text))


def chance(probability: float) -> str:
    """To three figures, with a power of ten where it is very small."""
    digits, _, power = f"{probability:.3g}".partition("e-")
    return f"{digits}×10⁻{str(int(power)).translate(_RAISED)}" if power else digits


def number(value: float, digits: int = 4, trim: bool = False) -> str:
    """With a real minus sign, and never a negative zero."""
    text = f"{value:z.{digits}f}".replace("-", "−").replace("inf", "∞")
    return text.rstrip("0").rstrip(".") if trim and "." in text else text


def percent(share: float) -> str:
    """Rounding never turns "nearly certain" into certain, or "unlikely" into impossible."""
    if 0 < share < 0.0005:
        return "<0.1%"
    return ">99.9%" if 0.9995 <= share < 1 else f"{share:.1%}"


def large(count: int, language: str) -> str:
    """English counts in millions, and Chinese in 万 and 亿."""
    if count < (100_000 if language == "zh" else 1_000_000):
        return f"{count:,} " if language == "zh" else f"{count:,}"
    if language == "zh":
        return f"{count / 1e8:.2f} 亿" if count >= 1e8 else f"{count / 1e4:.0f} 万"
    return f"{count / 1e6:.1f} million"
