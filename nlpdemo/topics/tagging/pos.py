"""Parts of speech: a universal tag for each word, and the finer tag of its language's tradition."""

from collections.abc import Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from nlpdemo.errors import InputError
from nlpdemo.models import store
from nlpdemo.models.catalog import CATALOG
from nlpdemo.models.folder import read_manifest
from nlpdemo.models.tasks import PARSE, TAG_POS, WrongTask
from nlpdemo.sequence.classic import load_classic
from nlpdemo.sequence.pos_tags import JOINT, UNIVERSAL, evident_tags
from nlpdemo.sequence.protocol import SentenceModel, tag_sentences
from nlpdemo.sequence.units import treebank_words
from nlpdemo.text.normalisation import normalise
from nlpdemo.text.patterns import UNSEEN
from nlpdemo.text.segmentation import split_words
from nlpdemo.text.sentences import sentences
from nlpdemo.text.spans import Span
from nlpdemo.topics.parsing import dependencies
from nlpdemo.topics.tagging import jieba_tags

PENN = """CC CD DT EX FW IN JJ JJR JJS LS MD NN NNS NNP NNPS PDT POS PRP PRP$ RB RBR RBS RP SYM TO
UH VB VBD VBG VBN VBP VBZ WDT WP WP$ WRB ADD AFX GW HYPH NFP XX -LRB- -RRB- $ . , : ``
''""".split()
GSD = "AS BB DEC DEV EC LC NNB PFA PFN PRD SFA SFN SFV VC VV".split()  # those that Penn's lacks
KNOWN_TAGS = {*UNIVERSAL, *PENN, *GSD, *jieba_tags.UNIVERSAL, "x"}

BEST, CLASSIC = "default", "classic"  # the second is the CRF in English, and jieba in Chinese
CHOICES = (BEST, "bert", CLASSIC, *TAG_POS.models)


@dataclass(frozen=True)
class Word(Span):
    tag: str  # universal
    fine_tag: str  # the treebank's own, or jieba's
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
    """The neural tagger is the dependency parser, which learnt both jobs together."""
    if model in (BEST, CLASSIC) and store.is_replaced(TAG_POS.catalog_key("crf", language)):
        model = "crf"
    elif model in (BEST, CLASSIC):
        model = "bert" if model == BEST else "jieba" if language == "zh" else "crf"
    if model == "jieba" and language != "zh":
        raise InputError("jieba_is_for_chinese")
    if model != "bert" and not _is_parser(model):
        return _by_classic_model(text, model, language)
    parse = dependencies.parse(text, model, language)
    words = [Word(x.text, x.start, x.end, x.tag, x.fine_tag, x.sentence) for x in parse.tokens]
    return PartsOfSpeech(words, parse.model, language)


def _is_parser(model: store.Source) -> bool:
    if model in TAG_POS.models:
        return False
    if (entry := store.entry_for(model) if isinstance(model, str | PathLike) else None) is None:
        raise InputError("unknown_model", name=model, choices=", ".join(CHOICES))
    manifest = store.manifest(entry)
    return bool(manifest and manifest.task == PARSE.name)


def _by_classic_model(text: str, model: store.Source, language: str) -> PartsOfSpeech:
    entry, clean = store.find(TAG_POS, model, language), normalise(text)
    text = clean.text
    if entry == CATALOG["pos-jieba-zh"]:
        tags = jieba_tags.tag(text)
        cut = sentences(text, list(tags))
    else:
        cut = sentences(text, split_words(text) if language == "zh" else treebank_words(text))
        tags = tag_words(store.model_for(TAG_POS, entry), cut)
        tags = {word: evident_tags(word.text, language) or own for word, own in tags.items()}
    words = [
        clean.restore(Word(word.text, word.start, word.end, *tags[word], number))
        for number, sentence in enumerate(cut)
        for word in sentence
        if not UNSEEN.fullmatch(word.text)
    ]
    return PartsOfSpeech(words, entry.name, language)


def tag_words(model: SentenceModel, cut: Sequence[Sequence[Span]]) -> dict[Span, tuple[str, str]]:
    """Each word's universal tag and its finer one."""
    return {
        Span(word.text, word.start, word.end): word.tag.partition(JOINT)[::2]
        for word in tag_sentences(model, cut)
    }
