"""A model folder's own files: the manifest that says what it is, and its measured scores."""

import hashlib
import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from nlpdemo.errors import ModelError

FORMAT_VERSION = 1
MANIFEST = "nlpdemo.json"
SCORES = "scores.json"
WEIGHTS = "model.safetensors"
ADAPTER_WEIGHTS = "adapter_model.safetensors"
VOCABULARY = "vocab.txt"
NGRAMS = "ngrams.txt"
COUNTS = "counts.npz"
CARD = "README.md"
CURVES = "curves.svg"
BILINGUAL = "en-zh"  # the language of a translator, which reads and writes both

# All that a model folder can consist of. Nothing else in one is ever uploaded or replaced.
_OWN_FILES = (MANIFEST, SCORES, WEIGHTS, VOCABULARY, NGRAMS, COUNTS, CARD, CURVES)
_LIBRARY_FILES = (
    *("config.json", "generation_config.json", "adapter_config.json", ADAPTER_WEIGHTS),
    *("tokenizer.json", "tokenizer_config.json", "special_tokens_map.json"),
)
MODEL_FILES = _OWN_FILES + _LIBRARY_FILES
_LEARNT_FILES = (WEIGHTS, ADAPTER_WEIGHTS, COUNTS, VOCABULARY, NGRAMS, "tokenizer.json")


@dataclass(frozen=True)
class Manifest:
    task: str  # "vectors", "sentiment" (any classifier), "ner", "pos", "senses" or "generation"
    architecture: str  # such as "skip-gram", "lstm", "lora", or "transformer" for a whole one
    language: str
    config: dict[str, Any]  # what it takes to rebuild the network
    training: dict[str, Any] = field(default_factory=dict)  # command, data, validation curve


@dataclass(frozen=True)
class Score:
    dataset: str
    split: str
    metric: str
    value: float
    count: int  # the rows, questions or pairs that were scored
    details: dict[str, Any] = field(default_factory=dict)  # coverage, baselines, confusion matrix


def model_files(folder: Path) -> dict[str, Path]:
    return {name: folder / name for name in MODEL_FILES if (folder / name).is_file()}


def write_manifest(folder: Path, manifest: Manifest) -> None:
    _write(folder / MANIFEST, asdict(manifest))


def read_manifest(folder: Path) -> Manifest | None:
    """None for a model that our scripts did not make."""
    path = folder / MANIFEST
    return Manifest(**_read(path)) if path.is_file() else None


def digests(folder: Path) -> dict[str, str]:
    """The SHA-256 of each file that holds what the model has learnt."""
    found = {}
    for name in _LEARNT_FILES:
        if (folder / name).is_file():
            with (folder / name).open("rb") as file:
                found[name] = hashlib.file_digest(file, "sha256").hexdigest()
    return found


def write_scores(folder: Path, scores: list[Score], model: Path | None = None) -> None:
    """They name the files that were scored: those in `model`, or else those beside them."""
    scored = digests(model or folder)
    _write(folder / SCORES, {"sha256": scored, "scores": [asdict(score) for score in scores]})


def scored_digests(folder: Path) -> dict[str, str] | None:
    """None if the scores do not say which files they are of."""
    scored: dict[str, str] | None = _read(folder / SCORES).get("sha256")
    return scored


def read_scores(folder: Path) -> list[Score]:
    path = folder / SCORES
    return [Score(**score) for score in _read(path)["scores"]] if path.is_file() else []


def write_vocabulary(folder: Path, words: list[str], name: str = VOCABULARY) -> None:
    (folder / name).write_text("\n".join(words) + "\n", "utf-8", newline="\n")


def read_vocabulary(folder: Path, name: str = VOCABULARY) -> list[str]:
    return (folder / name).read_text("utf-8").split("\n")[:-1]


def _write(path: Path, content: dict[str, Any]) -> None:
    text = json.dumps({"format_version": FORMAT_VERSION} | content, ensure_ascii=False, indent=1)
    path.write_text(text + "\n", "utf-8", newline="\n")


def _read(path: Path) -> dict[str, Any]:
    content: dict[str, Any] = json.loads(path.read_text("utf-8"))
    version = content.pop("format_version", None)
    if version != FORMAT_VERSION:
        raise ModelError("unknown_format", version=version)
    return content
