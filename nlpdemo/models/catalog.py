"""Every model that the app uses. Hub ids appear here and nowhere else."""

from dataclasses import dataclass
from pathlib import Path

from nlpdemo.models.tasks import TASKS, Task

SHIPPED = Path(__file__).parent.parent / "weights"


@dataclass(frozen=True)
class Entry:
    key: str  # also the name of its folder in nlpdemo/weights
    name: str
    hub_id: str | None = None  # None where the weights ship with the package
    files: tuple[str, ...] = ()  # all that is downloaded
    folder: Path | None = None  # for a model of the caller's own
    revision: str | None = None  # a commit of `hub_id`; None follows its main branch


def _published(key: str, name: str, hub_id: str, files: tuple[str, ...]) -> Entry:
    return Entry(key, name, hub_id, files, revision=COMMITS[hub_id])


_BERT_ZH = "google-bert/bert-base-chinese"
_BERT_EN = "google-bert/bert-base-cased"
_DISTILBERT = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
_GPT2 = "openai-community/gpt2"
_T5 = "google-t5/t5-small"
_READER = "distilbert/distilbert-base-cased-distilled-squad"
_MINILM = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_SMOLLM = "HuggingFaceTB/SmolLM2-135M-Instruct"
_NETWORK = ("config.json", "model.safetensors", "tokenizer_config.json")
_WITH_TOKENIZER = (*_NETWORK, "tokenizer.json")
_SENTENCE_FILES = (*_WITH_TOKENIZER, "sentence_bert_config.json")

# The scores, lessons and adapters were made with these commits, whatever is published later.
COMMITS = {
    _BERT_ZH: "8f23c25b06e129b6c986331a13d8d025a92cf0ea",
    _BERT_EN: "cd5ef92a9fb2f889e972770a36d4ed042daf221e",
    _DISTILBERT: "714eb0fa89d2f80546fda750413ed43d93601a13",
    _GPT2: "607a30d783dfa663caf39e06633721c8d4cfcd7e",
    _T5: "df1b051c49625cf57a3d0d8d3863ed4d13564fe4",
    _READER: "564e9b582944a57a3e586bbb98fd6f0a4118db7f",
    _MINILM: "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    _SMOLLM: "12fd25f77366fa6b3b4b768ec3050bf629380bac",
}

CATALOG = {
    entry.key: entry
    for entry in [
        # Pretrained alone: the Attention tab looks into these, and `finetune/` adapts them.
        _published("bert-zh", "bert-base-chinese", _BERT_ZH, (*_NETWORK, "vocab.txt")),
        _published("bert-en", "bert-base-cased", _BERT_EN, (*_NETWORK, "vocab.txt")),
        _published("lm-gpt2-en", "GPT-2", _GPT2, _WITH_TOKENIZER),
        _published("chat-en", "SmolLM2-135M-Instruct", _SMOLLM, _WITH_TOKENIZER),
        Entry("lm-bert-zh", "Left-to-right BERT"),
        Entry("lm-gpt2-zh", "Small GPT-2"),
        Entry("lm-lstm-zh", "LSTM"),
        Entry("lm-ngram-zh", "Trigram"),
        Entry("sentiment-bert-en", "BERT + LoRA"),
        Entry("sentiment-bert-zh", "BERT + LoRA"),
        Entry("sentiment-lstm-en", "BiLSTM"),
        Entry("sentiment-lstm-zh", "BiLSTM"),
        Entry("ner-bert-en", "BERT + LoRA"),
        Entry("ner-bert-zh", "BERT + LoRA"),
        *(
            Entry(f"ner-{model}-{language}", name)
            for model, name in {"lookup": "Lookup", "hmm": "HMM", "crf": "CRF"}.items()
            for language in ("en", "zh")
        ),
        Entry("pos-en", "CRF"),
        Entry("pos-zh", "CRF"),
        Entry("pos-jieba-zh", "jieba"),  # its folder holds only our scores of it
        Entry("segmenter-zh", "BERT + BiLSTM"),
        *(
            Entry(key.format(language), name)
            for key, name in {
                "parser-bert-{}": "BERT + biaffine",
                "parser-shift-reduce-{}": "Shift-reduce",
                "constituents-{}": "BERT + spans",
            }.items()
            for language in ("en", "zh")
        ),
        Entry("vectors-en", "Skip-gram + BERT + GPT-2"),
        Entry("vectors-zh", "Skip-gram + BERT"),
        Entry("glove-en", "GloVe"),
        Entry("glove-zh", "GloVe"),
        Entry("senses-en", "BERT + sense vectors"),
        _published("translation-t5", "t5-small", _T5, _WITH_TOKENIZER),
        _published("sentence-vectors", "Multilingual MiniLM", _MINILM, _SENTENCE_FILES),
        _published("qa-distilbert-en", "DistilBERT", _READER, _WITH_TOKENIZER),
        Entry("qa-en", "DistilBERT"),  # the same network, with our test of whether it has an answer
        Entry("qa-zh", "BERT + LoRA"),
        # Vocabularies alone, so that tokenizing never waits for weights. DistilBERT's is BERT's.
        _published("wordpiece-en", "bert-base-uncased", _DISTILBERT, ("vocab.txt",)),
        _published("wordpiece-zh", "bert-base-chinese", _BERT_ZH, ("vocab.txt",)),
        _published("bpe-en", "GPT-2", _GPT2, ("tokenizer.json",)),
        _published("bpe-chat", "SmolLM2", _SMOLLM, ("tokenizer.json", "tokenizer_config.json")),
    ]
}
# The built-in model reads no Chinese. This key is for an operator to give one that does.
CATALOG["chat-zh"] = CATALOG["chat-en"]
# One of our translators does both directions, but a Marian model in its place does only one.
_TRANSLATORS = {"gru": "GRU", "attention": "GRU + attention", "transformer": "Transformer"}
CATALOG |= {
    f"translation-{model}-{source}": Entry(f"translation-{model}", name)
    for model, name in _TRANSLATORS.items()
    for source in ("en", "zh")
}
FOLDERS = list(dict.fromkeys(entry.key for entry in CATALOG.values()))

VOCABULARIES = ("wordpiece-en", "wordpiece-zh", "bpe-en", "bpe-chat")


def task_of(key: str) -> Task | None:
    """The task whose pattern a key has. A vocabulary has none."""
    language = key.rpartition("-")[2]
    for task in TASKS.values():
        if any(task.catalog_key(model, language) == key for model in task.models):
            return task
    return None
