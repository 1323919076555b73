"""A model folder's card, written from its manifest and scores so that the three always agree."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from huggingface_hub import EvalResult, ModelCardData

from finetune.common import curves, snippets
from nlpdemo import settings
from nlpdemo.data.registry import REGISTRY
from nlpdemo.models.folder import (
    BILINGUAL,
    CARD,
    CURVES,
    Manifest,
    Score,
    read_manifest,
    write_scores,
)
from nlpdemo.models.tasks import TASKS

_ON_FROZEN = (
    "It reads layers {layers} of `{base_model}`, which is left as it was. A BiLSTM "
    "finds the words, by tagging each character or run of letters as a word's beginning, middle "
    "or end, or as a whole word."
)
_BOTH_WAYS = (
    "It translates either language into the other, over {vocabulary_size:,} tokens of width "
    "{width}: Chinese characters and English subwords. `vocab.txt` lists the words that its real "
    "pairs have three times or more. No pretrained weights went into it."
)
_WHAT = {
    "skip-gram": (
        "Trained by skip-gram with negative sampling: {words:,} words, {dimensions} dimensions. "
        "The vectors are centred, and stored as one signed byte a number. Words are lower-cased."
    ),
    "glove": (
        "GloVe, fitted to how often each pair of {words:,} words came within {window} words of "
        "each other: {dimensions} dimensions. The vectors are centred, rid of their two strongest "
        "directions, and stored as one signed byte a number. Words are lower-cased."
    ),
    "lstm": (
        "A bidirectional LSTM with max-pooling, {vocabulary_size:,} tokens and {hidden_size} "
        "hidden units each way. Its embeddings started from skip-gram vectors."
    ),
    "saved": "A classifier of the kind `{kind}`, with a vocabulary of {vocabulary_size:,} terms.",
    "ngram": (
        "Counts of {ngrams:,} distinct {n}-grams over {vocabulary_size:,} tokens, with "
        "interpolated Kneser-Ney smoothing and Chen and Goodman's three discounts."
    ),
    "generation lstm": ("An LSTM with {hidden_size} hidden units over {vocabulary_size:,} tokens."),
    "gpt2": "A small GPT-2 over {vocabulary_size:,} tokens, trained from nothing.",
    "lookup": "Gives each of {words:,} words its commonest tag, and others the commonest of all.",
    "hmm": (
        "A first-order hidden Markov model over {words:,} words. A word that it has not seen "
        "counts as its shape."
    ),
    "crf": (
        "A linear-chain CRF on a five-word window, trained by L-BFGS with CRFsuite: {weights:,} "
        "weights are left by its L1 penalty."
    ),
    "sense-vectors": (
        "It chooses a word's WordNet 3.0 sense from its vector in `{base_model}`, which is left as "
        "it was. It has the mean vector of each of {senses:,} senses, in {dimensions} dimensions, "
        "and a small network that also weighs each sense's definition and frequency."
    ),
    "segmenter frozen-encoder": f"{_ON_FROZEN} Viterbi takes the best sequence of those tags.",
    "dependencies frozen-encoder": (
        f"{_ON_FROZEN} Over the words, another BiLSTM gives their parts of speech, and a biaffine "
        "layer scores every possible arc. Eisner's algorithm takes the best tree."
    ),
    "constituents frozen-encoder": (
        f"{_ON_FROZEN} Over the words, another BiLSTM gives their parts of speech, and a biaffine "
        "layer scores every possible phrase. CKY takes the best tree."
    ),
    "shift-reduce": (
        "An arc-standard shift-reduce parser, trained as an averaged perceptron: {weights:,} "
        "weights on {features:,} features. It takes its words and their tags from the app's "
        "neural parser."
    ),
    "gru": f"A GRU encoder-decoder, whose decoder sees the source as one vector. {_BOTH_WAYS}",
    "attention": f"A GRU encoder-decoder with Luong's attention over the source. {_BOTH_WAYS}",
    "translation transformer": (
        f"A Transformer in Marian's form, with {{layers}} layers in its encoder and as many in its "
        f"decoder. {_BOTH_WAYS}"
    ),
    "abstention": "It marks answers with `{base_model}`, which is left as it was.",
    "lora": "A LoRA adapter on `{base_model}`.",
    "generation lora": (
        "A LoRA adapter that makes `{base_model}` write from left to right. Each next character "
        "is predicted at a `[MASK]` that sees only the text before it, {context} characters at "
        "most. It knows {vocabulary_size:,} characters."
    ),
    "merged": "`{base_model}`, with a LoRA adapter trained on it and merged into its weights.",
    "full": "`{base_model}`, with every weight fine-tuned.",
}
# Each of these is said of a model whose config has the key.
_FEATURES = {
    "blend": (
        "These vectors are not pure. Each is joined with what `{blend}` knows of the word, and "
        "the whole is reduced by PCA."
    ),
    "second_blend": "What `{second_blend}` knows of it is joined with it too.",
    "phrases": (
        "{phrases:,} fixed pairs of words follow them. Their vectors are estimated from the words "
        "around them, and they are never given as an answer."
    ),
    "ngrams": (
        "A word outside the vocabulary is added up from known words inside it, and from "
        "{ngrams:,} character n-grams that were fitted to the word vectors by ridge regression."
    ),
    "truecases": (
        "It expects a sentence that is all in one case to be respelt first, with each word as "
        "the vocabulary has it. The nlpdemo package does that."
    ),
    "lexicon": (
        "Beside the encoder's vectors it sees which stretches of the text are among the "
        "{lexicon:,} words of its training data, and how often they were a word there."
    ),
    "abstention": (
        "A logistic regression, fitted to validation questions with and without their answers, "
        "judges whether the passage answers the question. Its weights are {abstention[weights]}, "
        "on the best span's score, that of `[CLS]`, and the share of the question's content words "
        "that the passage has. Below a probability of {abstention[threshold]}, nlpdemo gives no "
        "answer."
    ),
    "names_emoji": "It expects each emoji as its Unicode name in brackets, as nlpdemo gives it.",
}
_CALIBRATED = (
    "Its last layer was divided by {temperature}, the temperature that best calibrates it on "
    "validation data."
)
_CONTINUED = (
    "It went on from an earlier {kind}, which had read {tokens:,} tokens of {sources}, and was "
    "made by:\n\n```\n{command}\n```"
)
_BACK_TRANSLATED = (
    "That run also learnt from {rows:,} English sentences of `{data}`, back-translated into "
    "Chinese by a Transformer that was made by:\n\n```\n{command}\n```"
)
_CURVES = {
    "training_loss": "training loss",
    "validation_loss": "validation loss",
    "validation_rho": "validation ρ",
}
_METRICS = {
    "accuracy": "accuracy",
    "mean recall": "recall",
    **dict.fromkeys(["span F1", "word F1", "labelled F1", "answer F1"], "f1"),
    "LAS": "las",
    **dict.fromkeys(["BLEU zh→en", "BLEU en→zh"], "bleu"),
    "Spearman ρ": "spearmanr",
    "perplexity": "perplexity",
}
_LANGUAGES = {
    "en": "English",
    "zh": "Chinese",
    "other": "Other-language",
    BILINGUAL: "English–Chinese",
}


def record_scores(folder: Path, scores: list[Score], model: Path | None = None) -> None:
    """Write the scores, and the card of a model that our scripts made.

    A published model's weights are elsewhere, in `model`.
    """
    folder.mkdir(exist_ok=True)
    write_scores(folder, scores, model)
    if manifest := read_manifest(folder):
        for name, text in pages(manifest, scores).items():
            (folder / name).write_text(text, "utf-8", newline="\n")


def pages(manifest: Manifest, scores: list[Score]) -> dict[str, str]:
    """The card, and its picture if the run has curves, by file name."""
    unit = "epoch" if manifest.task == "vectors" else manifest.training.get("curve_unit", "step")
    picture = {CURVES: curves.draw(drawn, unit)} if (drawn := _curves(manifest)) else {}
    return {CARD: card(manifest, scores)} | picture


def for_hub(text: str, repo_id: str) -> str:
    """The card as it stands, with any edits of its owner's, but loading the model by its id."""
    return text.replace(snippets.HERE, f'model_id = "{repo_id}"')


def card(manifest: Manifest, scores: list[Score]) -> str:
    config, training = manifest.config, manifest.training
    language = _LANGUAGES[manifest.language]
    title = f"{language} {TASKS[manifest.task].title}"
    kind = manifest.architecture
    if kind == "transformer" and manifest.task != "translation":
        kind = {"lora": "merged", "full": "full", None: "gpt2"}[config.get("method")]
    kind = own if (own := f"{manifest.task} {kind}") in _WHAT else kind
    kind = "saved" if "recipe" in training else kind
    base = {"base_model": Path(config["base_model"]).name} if _has_local_base(manifest) else {}
    amounts = [f"{training[unit]:,} {unit}" for unit in ("tokens", "rows") if unit in training]
    earlier = "translator" if manifest.task == "translation" else "segmenter"
    sections = [
        f"---\n{_metadata(manifest, scores, title).to_yaml()}\n---",
        f"# {title}",
        _WHAT[kind].format(**config | base, kind=manifest.architecture),
        *(text.format(**config) for key, text in _FEATURES.items() if _has(manifest, key)),
        f"Labels: {', '.join(f'`{x}`' for x in config['labels'])}." if "labels" in config else "",
        "## Use",
        "This needs the nlpdemo package." * ("nlpdemo" in (code := snippets.snippet(manifest))),
        f"```python\n{code}\n```",
        "## Scores",
        score_table(scores) if scores else "Not scored on test data.",
        "## Data",
        f"Trained on {' in '.join(amounts)}, from:",
        "\n".join(_credit(name, training.get("terms")) for name in _sources(training)),
        "## Training",
        f"```\n{training['command']}\n```",
        f"![{' and '.join(_curves(manifest))}]({CURVES})" if _curves(manifest) else "",
        f"The weights are those of step {training['best_step']:,}, where validation loss was least."
        if "best_step" in training
        else "",
        _CALIBRATED.format(**training) if "temperature" in training else "",
        *_back_translation(training),
        *_earlier_stages(training, "adapter" if "method" in config or "lora" in kind else earlier),
        training.get("note", ""),
        "## Limits",
        f"{TASKS[manifest.task].limits} It is for text like its data, and carries that "
        "data's biases. It was made for teaching, and its scores are from a single run.",
    ]
    return "\n\n".join(filter(None, sections)) + "\n"


def _sources(training: dict[str, Any]) -> list[str]:
    """With what was back-translated, for this run or for one that it went on from."""
    names = list(training["data"])
    while training:
        names += [made["data"]] if (made := training.get("back_translated")) else []
        training = training.get("continues", {})
    return list(dict.fromkeys(names))


def _earlier_stages(training: dict[str, Any], kind: str) -> Iterator[str]:
    while training := training.get("continues", {}):
        sources = ", ".join(f"`{x}`" for x in training["data"])
        yield _CONTINUED.format(**training, sources=sources, kind=kind)
        yield from _back_translation(training)


def _back_translation(training: dict[str, Any]) -> Iterator[str]:
    if made := training.get("back_translated"):
        yield _BACK_TRANSLATED.format(**made, command=made["teacher"]["command"])
        yield from _back_translation(made["teacher"])


def _has(manifest: Manifest, feature: str) -> bool:
    """An n-gram language model has a count of n-grams too, which is another thing."""
    return bool(manifest.config.get(feature)) and manifest.architecture != "ngram"


def score_table(scores: list[Score]) -> str:
    rows = [
        f"| {s.dataset} ({s.split}) | {s.count:,} | {s.metric} | {s.value:.3f} | {notes(s)} |"
        for s in scores
    ]
    return "\n".join(["| Data | Scored | Metric | Score | Beside it |", "|---" * 5 + "|", *rows])


def notes(score: Score) -> str:
    details = score.details
    if "beside" in details:
        return ", ".join(f"{name} {value:.3f}" for name, value in details["beside"].items())
    if "chrf" in details:
        unsure = details["unsure"]["count"] / score.count
        return f"chrF {details['chrf']:.1f}; {unsure:.0%} marked unsure"
    if "coverage" in details:
        return f"covers {details['coverage']:.1%} of the set"
    if "tokens" in details:
        return f"{details['tokens']:,} tokens, {details['unknown']:.1%} of them unknown"
    if "cut_alike" in details:
        fine = f"; Penn tags {details['fine']:.3f}" if "fine" in details else ""
        return f"{details['of_those']:.3f} on the {details['cut_alike']:.1%} cut alike{fine}"
    if "lesk" in details:
        return f"first sense {details['first']:.3f}, Lesk {details['lesk']:.3f}"
    if "precision" in details:
        cases = ("as_written", "lower_case", "capitals")
        recased = ", ".join(
            f"{x.replace('_', ' ')} {details[x]:.3f}" for x in cases if x in details
        )
        found = f"precision {details['precision']:.3f}, recall {details['recall']:.3f}"
        return f"{found}; on a sample, {recased}" if recased else found
    baselines = {"majority": "majority", "tfidf": "TF-IDF"}
    beside = [f"{v} {details[k][score.metric]:.3f}" for k, v in baselines.items() if k in details]
    if "calibration_error" in details:
        beside.append(f"calibration error {details['calibration_error']:.3f}")
    return ", ".join(beside)


def _metadata(manifest: Manifest, scores: list[Score], title: str) -> ModelCardData:
    task = TASKS[manifest.task].hub_tag
    results = [
        EvalResult(
            task_type=task,
            # An identifier, but not the Hub id of a name, since its splits there can differ.
            dataset_type=re.sub(r"[^\w./-]", "-", score.dataset, flags=re.ASCII).strip("-.")
            or "own",
            dataset_name=score.dataset,
            dataset_split=score.split,
            metric_type=_METRICS[score.metric],
            metric_name=score.metric,
            metric_value=score.value,
        )
        for score in scores
    ]
    base = manifest.config.get("base_model") or manifest.config.get("blend")
    return ModelCardData(
        language={"other": None, BILINGUAL: ["en", "zh"]}.get(manifest.language, manifest.language),
        library_name=snippets.library(manifest) or "nlpdemo",
        pipeline_tag=task,
        base_model=base if base and settings.HUB_ID.fullmatch(base) else None,
        datasets=list(dict.fromkeys(filter(None, map(_hub_id, manifest.training["data"])))) or None,
        tags=["nlpdemo"],
        model_name=title,
        eval_results=results or None,
    )


def _has_local_base(manifest: Manifest) -> bool:
    base = manifest.config.get("base_model")
    return bool(base and not settings.HUB_ID.fullmatch(base))


def _curves(manifest: Manifest) -> dict[str, curves.Curve]:
    recorded = manifest.training
    return {name: recorded[key] for key, name in _CURVES.items() if recorded.get(key)}


def _hub_id(name: str) -> str | None:
    return REGISTRY[name].hub_id if name in REGISTRY else name if "/" in name else None


def _credit(name: str, terms: str | None) -> str:
    if name in REGISTRY:
        known = REGISTRY[name]
        return f"- `{name}`: {known.credit}. Terms: {known.terms}. {known.splits}".strip()
    if "/" in name:
        link = f"[`{name}`](https://huggingface.co/datasets/{name})"
        return f"- {link} on the Hub. Terms: {terms or 'those on its own card'}."
    return f"- `{name}`: supplied by whoever trained this model. Terms: {terms or 'not stated'}."
