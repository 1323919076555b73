"""Print each tab's answer to its everyday inputs, as the page opens, one line for each."""

import argparse
import tomllib
from collections.abc import Callable
from dataclasses import asdict
from functools import cache
from pathlib import Path

from nlpdemo import api
from nlpdemo.data import classroom
from nlpdemo.errors import InputError
from nlpdemo.text.language import LANGUAGES
from nlpdemo.topics.classification.sentiment import Verdict
from nlpdemo.topics.experiments.trained import TrainedClassifier
from nlpdemo.topics.generation.sampling import STEADY
from nlpdemo.topics.tfidf.explore import keywords


def tfidf(text: str, _: str) -> object:
    table = api.tfidf(documents := text.split(" | "))
    return [[f"{x} {n:.2f}" for x, n in keywords(table, row, 3)] for row in range(len(documents))]


def vectors(word: str, _: str) -> object:
    found = api.neighbors(word, 8)
    built = "".join(f" (built from {pieces})" for pieces in found.pieces.values())
    return " ".join(scored.word for scored in found.words) + built


def sentiment(text: str, _: str) -> object:
    return {model: _said(api.sentiment(text, model)) for model in ("bert", "lstm")}


@cache
def _trained(language: str) -> TrainedClassifier:
    return api.train_classifier(classroom.table(f"sample-reviews-{language}"), class_weights=True)


def _said(verdict: Verdict) -> str:
    return f"{verdict.label} {verdict.probabilities[verdict.label]:.0%}"


ANSWERS: dict[str, Callable[[str, str], object]] = {
    "tokens": lambda text, _: " / ".join(x.text for x in api.tokenize(text).tokens),
    "segmenter": lambda text, _: " / ".join(x.text for x in api.tokenize(text, "neural").tokens),
    "tfidf": tfidf,
    "vectors": vectors,
    "sentiment": sentiment,
    "train": lambda text, language: _said(_trained(language).predict(text)),
    "entities": lambda text, _: [f"{x.text}:{x.label}" for x in api.entities(text).entities],
    "grammar": lambda text, _: " ".join(
        f"{x.text}/{x.tag}" for x in api.parts_of_speech(text).tokens
    ),
    "generation": lambda text, _: repr(api.generate(text, seed=len(text), **asdict(STEADY)).text),
    "attention": lambda text, _: " ".join(x.text for x in api.fill_mask(text).candidates),
}


def main() -> None:
    flags = argparse.ArgumentParser("python -m benchmarks.everyday", description=__doc__)
    flags.add_argument("--only", nargs="+", choices=list(ANSWERS), default=list(ANSWERS))
    for tab in flags.parse_args().only:
        for language in ["zh"] if tab == "segmenter" else LANGUAGES:
            print(f"\n## {tab} ({language})")
            inputs = tomllib.loads((Path(__file__).parent / f"{language}.toml").read_text("utf-8"))
            for number, text in enumerate(inputs["tokens" if tab == "segmenter" else tab], 1):
                try:
                    answer = ANSWERS[tab](text, language)
                except InputError as error:
                    answer = f"REFUSED: {error}"
                print(f"{number}. {text} => {answer}", flush=True)


if __name__ == "__main__":
    main()
