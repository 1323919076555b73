"""Which language model a prompt goes to."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from nlpdemo import limits
from nlpdemo.data import classroom
from nlpdemo.errors import InputError
from nlpdemo.models import store
from nlpdemo.models.catalog import Entry
from nlpdemo.models.folder import read_manifest
from nlpdemo.models.tasks import GENERATE
from nlpdemo.runtime.memory import model_cache
from nlpdemo.text.language import check_language, detect, detect_among
from nlpdemo.topics.generation.ngram import LONGEST, MOST_TOKENS, SMOOTHINGS, Ngram
from nlpdemo.topics.generation.protocol import LanguageModel
from nlpdemo.topics.generation.vocabulary import Vocabulary

NEURAL = {"zh": ("lstm", "gpt2", "bert"), "en": ("gpt2",)}
BEST = "best"
CHOICES = (BEST, *GENERATE.models)


@dataclass(frozen=True)
class Writer:
    model: LanguageModel
    entry: Entry | None = None  # None for an n-gram that was counted on the spot


def prompt_language(prompt: str, language: str | None = None) -> str:
    """A prompt with no letters, such as "1, 2, 3,", goes to the English model."""
    if (found := check_language(language) or detect(prompt) or "en") == "other":
        raise InputError("unsupported_language")
    return found


def best(language: str) -> str:
    """An operator who has put another model in the small GPT-2's place wants it used."""
    replaced = store.is_replaced("lm-gpt2-zh") and not store.is_replaced("lm-bert-zh")
    return "bert" if language == "zh" and not replaced else "gpt2"


def choose(model: store.Source, language: str) -> Writer:
    model = best(language) if model == BEST else model
    if model in ("lstm", "bert") and language == "en":
        raise InputError(f"no_english_{model}")
    if (model, language) == ("ngram", "en"):
        return built_in_ngram("en")
    entry = store.find(GENERATE, model, language)
    return Writer(store.model_for(GENERATE, entry), entry)


def load_language_model(folder: Path) -> LanguageModel:
    manifest = read_manifest(folder)
    if manifest and manifest.architecture == "ngram":
        return Ngram.load(folder, manifest.config)
    if manifest and manifest.architecture == "lstm":
        from nlpdemo.topics.generation.lstm import Lstm

        return Lstm(folder, manifest.config)
    if manifest and manifest.architecture == "lora":
        from nlpdemo.topics.generation.bert import BertLanguageModel

        return BertLanguageModel(folder, manifest.config)
    from nlpdemo.topics.generation.gpt2 import Gpt2

    return Gpt2(folder)


def count_ngrams(texts: list[str], n: int, smoothing: str) -> Ngram:
    """Over characters if the texts are Chinese, and otherwise over words."""
    limits.check_text("".join(texts), limits.TOKENIZER_CHARACTERS)
    n = limits.check_integer("n", n, 1, LONGEST)
    limits.check_choice("smoothing", smoothing, SMOOTHINGS)
    vocabulary = Vocabulary.of(
        texts, "char" if detect_among(texts) == "zh" else "word", MOST_TOKENS
    )
    return Ngram.train(texts, vocabulary, n, smoothing)


def sample_texts(language: str) -> list[str]:
    names = (name for name in classroom.SAMPLES if name.endswith(language))
    return [text for name in names for text in classroom.table(name).texts]


def built_in_ngram(language: str, n: int = 3, smoothing: str = "kneser_ney") -> Writer:
    """Another n or smoothing never changes the corpus, so that the results can be compared."""
    if language == "en":
        return Writer(_of_samples(n, smoothing))
    shipped = choose("ngram", language)
    if not isinstance(model := shipped.model, Ngram) or (n, smoothing) == (
        model.n,
        model.smoothing,
    ):
        return shipped
    if n > model.n:
        raise InputError("longer_than_counted", most=model.n)
    return Writer(_variant(model, n, limits.check_choice("smoothing", smoothing, SMOOTHINGS)))


@lru_cache(16)
def _of_samples(n: int, smoothing: str) -> Ngram:
    return count_ngrams(sample_texts("en"), n, smoothing)


_variant = model_cache(8)(Ngram.variant)
