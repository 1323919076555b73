"""Texts that were copied out of web pages, without the HTML that came with them."""

import html
import re
from html.entities import html5

from nlpdemo.text.sentences import filled_lines

_ATTRIBUTES = r"""(?:\s+[\w:-]+\s*=\s*(?:"[^"<]*"|'[^'<]*'|[^\s"'<>]+))*\s*/?"""
_BLOCKS = "br|p|div|hr|li|ul|ol|h[1-6]|blockquote|table|tbody|tr|td|th|pre|html|body"
_INLINE = "span|em|strong|font|sup|sub|small|mark|code|img|a|b|i|u"

_ENTITY = re.compile(r"&(?:amp;)*(#\d{1,7};|#[xX][\da-fA-F]{1,6};|[A-Za-z]\w{1,30};)")
_BLOCK = re.compile(rf"</?(?:{_BLOCKS}){_ATTRIBUTES}>|</br>", re.IGNORECASE)
_TAG = re.compile(rf"</?(?:{_INLINE}){_ATTRIBUTES}>|<!--[^<>]*-->", re.IGNORECASE)
# A lone <b> or <i> may be what a text is about. These come only from a web page.
_SURE_SIGN = re.compile(rf"{_BLOCK.pattern}|</(?:a|span|em|strong|font)>", re.IGNORECASE)


def without_markup(texts: list[str]) -> list[str]:
    """Entities become their characters, and <br> a line break. Only HTML's own tags are removed.

    So <unk>, "a < b" and AT&T stay, and texts that show no sign of HTML are not touched.
    """
    if not any(_SURE_SIGN.search(text) or _unescaped(text) != text for text in texts):
        return texts
    return [_plain(text) if "<" in text or "&" in text else text for text in texts]


def _plain(text: str) -> str:
    unescaped = _unescaped(text)
    bare = _BLOCK.sub("\n", _TAG.sub("", unescaped))
    if bare == unescaped:
        return bare.strip()
    return "\n".join(filled_lines(bare))


def _unescaped(text: str) -> str:
    """Unlike `html.unescape` alone, this leaves the "&copy=1" of an address as it is."""

    def character(entity: re.Match[str]) -> str:
        name = entity[1]
        known = name[0] == "#" or name in html5
        return html.unescape(f"&{name}").replace("\xa0", " ") if known else entity[0]

    return _ENTITY.sub(character, text) if "&" in text else text
