"""Every model that the app uses. Hub ids appear here and nowhere else."""

from dataclasses import dataclass
from pathlib import Path

SHIPPED = Path(__file__).parent.parent / "weights"


@dataclass(frozen=True)
class Entry:
    key: str  # also the name of its folder in nlpdemo/weights
    name: str
    hub_id: str | None = None  # None where the weights ship with the package
    files: tuple[str, ...] = ()  # all that is downloaded
    folder: Path | None = None  # for a model of the caller's own


_BERT_ZH = "google-bert/bert-base-chinese"
_DISTILBERT = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
_GPT2 = "openai-community/gpt2"
_NETWORK = ("config.json", "model.safetensors", "tokenizer_config.json")

CATALOG = {
    entry.key: entry
    for entry in [
        # Pretrained alone: the Attention tab looks into these, and `finetune/` adapts them.
        Entry("bert-zh", "bert-base-chinese", _BERT_ZH, (*_NETWORK, "vocab.txt")),
        Entry(
            "bert-en", "bert-base-cased", "google-bert/bert-base-cased", (*_NETWORK, "vocab.txt")
        ),
        Entry("lm-gpt2-en", "GPT-2", _GPT2, (*_NETWORK, "tokenizer.json")),
        Entry("lm-gpt2-zh", "Small GPT-2"),
        Entry("lm-lstm-zh", "LSTM"),
        Entry("lm-ngram-zh", "Trigram"),
        Entry("sentiment-bert-en", "DistilBERT", _DISTILBERT, (*_NETWORK, "vocab.txt")),
        Entry("sentiment-bert-zh", "BERT + LoRA"),
        Entry("sentiment-lstm-en", "BiLSTM"),
        Entry("sentiment-lstm-zh", "BiLSTM"),
        Entry("ner-bert-en", "bert-base-NER", "dslim/bert-base-NER", (*_NETWORK, "vocab.txt")),
        Entry("ner-bert-zh", "BERT + LoRA"),
        *(
            Entry(f"ner-{model}-{language}", name)
            for model, name in {"lookup": "Lookup", "hmm": "HMM", "crf": "CRF"}.items()
            for language in ("en", "zh")
        ),
        Entry("pos-en", "CRF"),
        Entry("pos-zh", "jieba"),  # its folder holds only our scores of it
        Entry("vectors-en", "Skip-gram"),
        Entry("vectors-zh", "Skip-gram + BERT"),
        # Vocabularies alone, so that tokenizing never waits for weights. DistilBERT's is BERT's.
        Entry("wordpiece-en", "bert-base-uncased", _DISTILBERT, ("vocab.txt",)),
        Entry("wordpiece-zh", "bert-base-chinese", _BERT_ZH, ("vocab.txt",)),
        Entry("bpe-en", "GPT-2", _GPT2, ("tokenizer.json",)),
    ]
}

VOCABULARIES = ("wordpiece-en", "wordpiece-zh", "bpe-en")
