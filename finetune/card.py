"""A model folder's card, written from its manifest and scores so that the three always agree."""

from pathlib import Path

from finetune.registry import REGISTRY
from nlpdemo.models.folder import Manifest, Score, read_manifest, write_scores

_WHAT = {
    ("vectors", "skip-gram"): (
        "Word vectors trained by skip-gram with negative sampling: {words:,} words, {dimensions} "
        "dimensions. They are centred, and stored as one signed byte a number. Words are "
        "lower-cased."
    ),
    ("sentiment", "lstm"): (
        "A sentiment classifier: a bidirectional LSTM with max-pooling, {vocabulary_size:,} tokens "
        "and {hidden_size} hidden units each way. Its embeddings started from skip-gram vectors."
    ),
    ("sentiment", "lora"): "A sentiment classifier: a LoRA adapter on `{base_model}`.",
    ("ner", "lora"): "A named-entity tagger: a LoRA adapter on `{base_model}`.",
}
_BLEND = (
    "These are not pure skip-gram vectors. Each is joined with the word's mean-pooled layer 8 of "
    "`{blend}`, and the pair is reduced by PCA."
)
_LIMITS = {
    "vectors": "A word has one vector for all its senses, and carries the biases of the text.",
    "sentiment": "There is no neutral class: any text is called positive or negative.",
    "ner": "It finds only the kinds of entity in its data, and is best on text like that data.",
}
_LANGUAGES = {"en": "English", "zh": "Chinese"}


def record_scores(folder: Path, scores: list[Score]) -> None:
    """Write the scores, and the card of a model that our scripts made."""
    folder.mkdir(exist_ok=True)
    write_scores(folder, scores)
    if manifest := read_manifest(folder):
        (folder / "README.md").write_text(card(manifest, scores), "utf-8", newline="\n")


def card(manifest: Manifest, scores: list[Score]) -> str:
    training = manifest.training
    rows = f" in {training['rows']:,} rows" if "rows" in training else ""
    sections = [
        f"---\nlanguage: {manifest.language}\n---",
        f"# {_LANGUAGES[manifest.language]} {manifest.task} model ({manifest.architecture})",
        _WHAT[manifest.task, manifest.architecture].format(**manifest.config),
        *([_BLEND.format(**manifest.config)] if "blend" in manifest.config else []),
        _LIMITS[manifest.task],
        "## Scores",
        score_table(scores) if scores else "Not yet scored on test data.",
        "## Data",
        f"Trained on {training['tokens']:,} tokens{rows}, from:",
        "\n".join(map(_credit, training["data"])),
        "## Command",
        f"```\n{training['command']}\n```",
    ]
    return "\n\n".join(sections) + "\n"


def score_table(scores: list[Score]) -> str:
    rows = [
        f"| {s.dataset} ({s.split}) | {s.count:,} | {s.metric} | {s.value:.3f} | {notes(s)} |"
        for s in scores
    ]
    return "\n".join(["| Data | Scored | Metric | Score | Beside it |", "|---" * 5 + "|", *rows])


def notes(score: Score) -> str:
    details = score.details
    if "coverage" in details:
        return f"covers {details['coverage']:.1%} of the set"
    if "precision" in details:
        return f"precision {details['precision']:.3f}, recall {details['recall']:.3f}"
    majority, tfidf = details["majority"]["accuracy"], details["tfidf"]["accuracy"]
    return f"majority {majority:.3f}, TF-IDF {tfidf:.3f}"


def _credit(name: str) -> str:
    if name not in REGISTRY:
        return f"- `{name}`: supplied by whoever trained this model."
    return f"- `{name}`: {REGISTRY[name].credit}. Terms: {REGISTRY[name].terms}."
