"""Parts of speech: a universal tag for each word, and the finer tag of its language's tradition."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import regex

from nlpdemo.models import store
from nlpdemo.models.catalog import CATALOG
from nlpdemo.models.folder import read_manifest
from nlpdemo.models.tasks import (
    TAG_POS,
    WrongTask,
)
from nlpdemo.sequence.classic import load_classic
from nlpdemo.sequence.pos_tags import JOINT, UNIVERSAL
from nlpdemo.sequence.protocol import SentenceModel, tag_sentences
from nlpdemo.sequence.units import treebank_words
from nlpdemo.text.normalisation import normalise
from nlpdemo.text.patterns import HAN
from nlpdemo.text.segmentation import split_words
from nlpdemo.text.sentences import sentences
from nlpdemo.text.spans import Span
from nlpdemo.topics.tagging import jieba_tags

PENN = """CC CD DT EX FW IN JJ JJR JJS LS MD NN NNS NNP NNPS PDT POS PRP PRP$ RB RBR RBS RP SYM TO
UH VB VBD VBG VBN VBP VBZ WDT WP WP$ WRB ADD AFX GW HYPH NFP XX -LRB- -RRB- $ . , : ``
''""".split()
KNOWN_TAGS = {*UNIVERSAL, *PENN, *jieba_tags.UNIVERSAL, "x"}

_UNSEEN = regex.compile(r"\p{C}+")


@dataclass(frozen=True)
class Word(Span):
    tag: str  # universal
    fine_tag: str  # the Penn Treebank's, or jieba's
    sentence: int


@dataclass(frozen=True)
class PartsOfSpeech:
    tokens: list[Word]
    model: str
    language: str


def load_pos_model(folder: Path) -> SentenceModel:
    manifest = read_manifest(folder)
    if manifest is None:
        raise WrongTask(TAG_POS)
    return load_classic(folder, manifest)


def parts_of_speech(text: str, model: store.Source, language: str) -> PartsOfSpeech:
    entry, clean = store.find(TAG_POS, model, language), normalise(text)
    text = clean.text
    if entry == CATALOG["pos-zh"]:
        tags = jieba_tags.tag(text)
        cut = sentences(text, list(tags))
    else:
        cut = sentences(text, split_words(text) if language == "zh" else treebank_words(text))
        tags = tag_words(store.model_for(TAG_POS, entry), cut)
        if language == "en":  # its tagger has never seen Chinese, and would call it punctuation
            tags |= {word: ("X", "FW") for word in tags if HAN.match(word.text)}
    words = [
        clean.restore(Word(word.text, word.start, word.end, *tags[word], number))
        for number, sentence in enumerate(cut)
        for word in sentence
        if not _UNSEEN.fullmatch(word.text)
    ]
    return PartsOfSpeech(words, entry.name, language)


def tag_words(model: SentenceModel, cut: Sequence[Sequence[Span]]) -> dict[Span, tuple[str, str]]:
    """Each word's universal tag and its finer one."""
    return {
        Span(word.text, word.start, word.end): word.tag.partition(JOINT)[::2]
        for word in tag_sentences(model, cut)
    }
