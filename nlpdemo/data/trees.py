"""Bracketed phrase-structure trees, as in the Penn Treebank: (S (NP (PRP It)) (VP (VBZ works)))."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import regex

from nlpdemo.data.examples import Sentence
from nlpdemo.data.files import read_text
from nlpdemo.errors import InputError

BRACKETS = {"(": "-LRB-", ")": "-RRB-"}
_ESCAPED = {name: sign for sign, name in BRACKETS.items()} | {"``": '"', "''": '"', "`": "'"}
_ESCAPED |= {"-LCB-": "{", "-RCB-": "}", "-LSB-": "[", "-RSB-": "]"}
_TOPS = ("", "ROOT", "TOP")
_FUNCTION = regex.compile(r"(?<=^[^-].*?)[-=|\[].*")  # NP-SBJ-1, ADVP|PRT, VC2[+NEG]
# The Sinica Treebank has some 240 tags. These are the classes that they fall into.
_SINICA_CLASS = regex.compile(
    r"(N[a-z])[a-z]*\d?|(V[A-L])\d+|(P)\d+|(T)[a-d]|(C[ab])[a-z]+|(D)[a-k]+|(V_1)\d"
)
_NO_SPACE_AFTER = ("``", "-LRB-", "$", "#", "HYPH")  # tags
_NO_SPACE_BEFORE = ("''", "-RRB-", ",", ".", "POS", "HYPH")
_ATTACHED = regex.compile(r"(?i)[:;%]|n['’]t|['’](?:s|d|m|ll|re|ve)")


def read_trees(path: Path) -> list[Sentence]:
    """Without function tags and empty elements, which is how parsers are scored."""
    rows = []
    for line, text in _outermost(read_text(path)):
        try:
            rows.append(from_brackets(text))
        except (ValueError, RecursionError) as error:
            raise InputError("bad_tree", name=path.name, line=line, content=text[:60]) from error
    return [row for row in rows if row.words]


def from_brackets(text: str) -> Sentence:
    words, tags, phrases = list[str](), list[str](), list[tuple[str, int, int]]()

    def visit(node: Any) -> None:
        if isinstance(node, str) or not node:
            raise ValueError("a word without a tag, or a tag without a word")
        label, start, place = _FUNCTION.sub("", node.label()), len(words), len(phrases)
        if len(node) == 1 and isinstance(node[0], str):
            if label != "-NONE-":
                words.append(_ESCAPED.get(node[0], regex.sub(r"\\(?=[/*])", "", node[0])))
                tags.append(_word_class(label))
            return
        for child in node:
            visit(child)
        if len(words) > start and label not in _TOPS:
            phrases.insert(place, (label, start, len(words)))

    import nltk  # it takes a second or two

    visit(nltk.Tree.fromstring(text))
    joined = frozenset(
        i
        for i, (word, tag) in enumerate(zip(words[1:], tags[1:], strict=True))
        if tags[i] in _NO_SPACE_AFTER or tag in _NO_SPACE_BEFORE or _ATTACHED.fullmatch(word)
    )
    return Sentence(tuple(words), tuple(tags), joined, phrases=tuple(phrases))


def _word_class(tag: str) -> str:
    if tag.endswith("CATEGORY"):  # Sinica has one for each punctuation mark
        return "PU"
    match = _SINICA_CLASS.fullmatch(tag)
    return match[match.lastindex or 0] if match else tag


def _outermost(text: str) -> Iterator[tuple[int, str]]:
    """Each tree with its first line. It may take up several, and whatever is left over is one."""
    depth, first, lines = 0, 0, list[str]()
    for number, line in enumerate(text.split("\n"), 1):
        if not lines and (not line.strip() or line.startswith(("#", "*x*"))):
            continue
        first = first if lines else number
        lines.append(line)
        if (depth := depth + line.count("(") - line.count(")")) <= 0:
            yield first, " ".join(lines).strip()
            depth, lines = 0, []
    if lines:
        yield first, " ".join(lines).strip()
