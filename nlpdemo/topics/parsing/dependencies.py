"""Dependency trees: each word hangs from one other, its head, by a named relation."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from operator import attrgetter
from pathlib import Path
from typing import Protocol

from nlpdemo.errors import InputError, ModelError
from nlpdemo.models import store
from nlpdemo.models.folder import read_manifest
from nlpdemo.models.tasks import PARSE, WrongTask
from nlpdemo.text.normalisation import normalise
from nlpdemo.topics.parsing.shift_reduce import ARCHITECTURE, ShiftReduceParser, Step
from nlpdemo.topics.parsing.tokens import Token


class Parser(Protocol):
    def parse(self, text: str, language: str) -> list[list[Token]]:
        """The sentences of a normalised text."""


@dataclass(frozen=True)
class Parse:
    tokens: list[Token]
    conllu: str
    model: str
    language: str

    @property
    def sentences(self) -> list[list[Token]]:
        return [list(words) for _, words in groupby(self.tokens, attrgetter("sentence"))]


def load_parser(folder: Path) -> Parser:
    if (manifest := read_manifest(folder)) is None:
        raise WrongTask(PARSE)
    if manifest.architecture == ARCHITECTURE:
        return ShiftReduceParser.load(folder, manifest)
    from nlpdemo.topics.parsing.biaffine import BiaffineParser

    return BiaffineParser(folder)


def parse(text: str, model: store.Source, language: str) -> Parse:
    entry, clean = store.find(PARSE, model, language), normalise(text)
    sentences = [
        [clean.restore(replace(word, sentence=number)) for word in words]
        for number, words in enumerate(store.model_for(PARSE, entry).parse(clean.text, language))
    ]
    if not sentences:
        raise InputError("empty_text")
    conllu = "".join(_conllu(text, words) for words in sentences)
    return Parse([word for words in sentences for word in words], conllu, entry.name, language)


def steps(
    words: Sequence[Token], language: str, model: store.Source = "shift-reduce"
) -> list[Step]:
    """How the shift-reduce parser goes through one sentence, whose words are already tagged."""
    entry = store.find(PARSE, model, language)
    if not isinstance(parser := store.model_for(PARSE, entry), ShiftReduceParser):
        raise ModelError("not_shift_reduce", name=entry.name)
    return list(parser.steps(words))


def _conllu(text: str, words: list[Token]) -> str:
    """A word that a wrapped line divides is joined again, as no field may hold a line break."""
    rows, written = [], ""
    for number, (word, after) in enumerate(zip(words, [*words[1:], None], strict=True), 1):
        form = "".join(word.text.split())
        spaced = after is None or any(map(str.isspace, text[word.end : after.start]))
        written += form + " " * spaced
        fields = [number, form, "_", word.tag, word.fine_tag or "_", "_", word.head, word.relation]
        rows.append("\t".join(map(str, [*fields, "_", "_" if spaced else "SpaceAfter=No"])))
    comments = [f"# sent_id = {words[0].sentence + 1}", f"# text = {written.rstrip()}"]
    return "\n".join([*comments, *rows, "", ""])
