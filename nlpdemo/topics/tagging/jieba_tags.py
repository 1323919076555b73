"""jieba's Chinese parts of speech, and the universal tag that is nearest to each."""

import regex

from nlpdemo.text.segmentation import flagged_words
from nlpdemo.text.spans import Span

_FLAGS = {
    "NOUN": "n ng nz vn an t tg s f q j l eng g",
    "PROPN": "nr nrfg nrt ns nt",
    "PRON": "r rr rz rg",
    "VERB": "v vd vg vi vq i",
    "ADJ": "a ag z b",
    "ADV": "d df dg ad zg",
    "NUM": "m mg mq",
    "ADP": "p",
    "PART": "u ud uj uv y k h",
    "AUX": "ug ul uz",
    "CCONJ": "c",
    "INTJ": "e o",
}
UNIVERSAL = {flag: tag for tag, flags in _FLAGS.items() for flag in flags.split()}

# The universal set draws lines that jieba does not. They run through a few closed classes.
_CLOSED = {
    ("v", "AUX"): "是 会 能 可以 可能 能够 应该 应 必须 可 须 想 愿意",
    ("c", "AUX"): "可以",
    ("p", "AUX"): "被",
    (
        "c",
        "SCONJ",
    ): "因为 如果 虽然 所以 因此 但是 但 而 并 然而 不过 即使 尽管 只要 于是",
    ("c", "ADP"): "由于",
    ("m", "NOUN"): "年 月 日 号 岁 个 米 元 次 名 位 种 点",
    ("r", "DET"): "这 那 该 此 这些 那些 这个 那个 每 各 本 任何 某 某些 这种 那种 其他",
    ("f", "ADP"): "中 上 后 前 内 下 里 之后 之前 之间 以后 以前 之中 之下",
}
_EXCEPTIONS = {(f, word): tag for (f, tag), words in _CLOSED.items() for word in words.split()}
_SIGNS = [(r"\p{P}+", "PUNCT"), (r"[-−]?[\d.,:/]+%?", "NUM"), (r"\p{S}.*", "SYM")]


def universal(word: str, flag: str) -> str:
    """jieba's flag x is for whatever it does not know, punctuation included."""
    for pattern, tag in _SIGNS:
        if regex.fullmatch(pattern, word):
            return tag
    return _EXCEPTIONS.get((flag, word)) or UNIVERSAL.get(flag, "X")


def tag(text: str) -> dict[Span, tuple[str, str]]:
    """Each word's universal tag and jieba's own."""
    return {word: (universal(word.text, flag), flag) for word, flag in flagged_words(text)}
