"""Opens the folder of a lookup, an HMM or a CRF, for entities or for parts of speech."""

from collections.abc import Iterable
from pathlib import Path

from nlpdemo.models.folder import Manifest
from nlpdemo.sequence.crf import Crf
from nlpdemo.sequence.hmm import Counts, Hmm, Lookup
from nlpdemo.sequence.protocol import SentenceModel, TaggedWord, tag_sentences
from nlpdemo.sequence.units import tagging_sentences
from nlpdemo.text.traditional import script_of

CLASSIC = ("lookup", "hmm", "crf")


def load_classic(folder: Path, manifest: Manifest) -> SentenceModel:
    tags = manifest.config["labels"]
    if manifest.architecture == "crf":
        return Crf(folder, tags)
    counts = Counts.load(folder, tags)
    return Hmm(counts) if manifest.architecture == "hmm" else Lookup(counts)


class ClassicTagger:
    """One of them as a tagger of entities in running text."""

    def __init__(self, model: SentenceModel, vocabulary: Iterable[str] = ()) -> None:
        self.model, self.tags, self._as_trained = model, model.tags, script_of(vocabulary)

    def tag(self, text: str, language: str) -> list[TaggedWord]:
        return tag_sentences(self.model, tagging_sentences(self._as_trained(text), language))
