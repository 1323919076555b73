"""The fast engine against plain `transformers`, on test data. A table of docs/performance.md."""

import argparse
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import TypeVar, cast
from unittest import mock

import numpy as np
from scipy.special import softmax
from tqdm import tqdm

from finetune.common import data
from finetune.common.defaults import NEWS_ENTITIES, REVIEWS
from finetune.common.flags import positive
from finetune.common.splits import sample
from nlpdemo import settings
from nlpdemo.cli import exit_on_error
from nlpdemo.models import store
from nlpdemo.models.catalog import CATALOG
from nlpdemo.models.engines.protocol import Step
from nlpdemo.text.normalisation import normalise
from nlpdemo.topics.classification.bert import BertClassifier
from nlpdemo.topics.generation.decoder import Decoder
from nlpdemo.topics.generation.loading import load_language_model
from nlpdemo.topics.tagging.bert import BertTagger

Model = TypeVar("Model")
Comparison = tuple[bool, float]  # whether the answer is the same, and how far a probability moved

SAME, MOVED = 0.999, 0.02  # the targets
PROMPT_TOKENS = 16


def both(key: str, kind: Callable[[Path], Model]) -> list[Model]:
    """In plain `transformers`, and as it runs by default."""
    models = []
    for value in "10":
        with mock.patch.dict(os.environ, {settings.FLOAT32: value}):
            models.append(kind(store.locate(CATALOG[key])))
    return models


def texts(names: list[str], most: int) -> list[str]:
    return sample([row.text for splits in data.reviews(names) for row in splits.test], most, 0)


def sentiment(language: str, most: int) -> Iterator[Comparison]:
    models = both(f"sentiment-bert-{language}", BertClassifier)
    more = ["ag-news"] if language == "en" else []  # SST-2 has only 872 held-out sentences
    for text in texts([*REVIEWS[language], *more], most):
        plain, fast = (softmax(model.logits([text])[0]) for model in models)
        yield plain.argmax() == fast.argmax(), abs(plain - fast).max()


def entities(language: str, most: int) -> Iterator[Comparison]:
    """A sentence agrees only if all its tags do."""
    (splits,) = data.sentences(NEWS_ENTITIES[language])
    models = both(f"ner-bert-{language}", BertTagger)
    for row in sample(splits.test, most, 0):
        text = normalise(row.as_typed(language)[0]).text
        pairs = list(zip(*(model.tag(text, language) for model in models), strict=True))
        moved = max((abs(a.probability - b.probability) for a, b in pairs), default=0.0)
        yield all(a.tag == b.tag for a, b in pairs), moved


def generation(key: str, source: str, most: int) -> Iterator[Comparison]:
    """The likeliest next token after each of a text's first tokens. All of them must agree."""
    models = cast(list[Decoder], both(key, load_language_model))
    for text in texts([source], most):
        ids = models[0].encode(text).ids[:PROMPT_TOKENS]
        step = Step(ids, kept=len(ids))
        plain, fast = (softmax(model.model.advance(step)[0], axis=1) for model in models)
        yield (plain.argmax(1) == fast.argmax(1)).all(), abs(plain - fast).max()


MEASURES: dict[str, Callable[[int], Iterator[Comparison]]] = {
    **{f"sentiment-bert-{x}": partial(sentiment, x) for x in ("en", "zh")},
    **{f"ner-bert-{x}": partial(entities, x) for x in ("en", "zh")},
    "lm-gpt2-en": partial(generation, "lm-gpt2-en", "ag-news"),
    "lm-bert-zh": partial(generation, "lm-bert-zh", "thucnews-titles"),
}


def main(argv: Sequence[str] | None = None) -> None:
    flags = argparse.ArgumentParser("python -m benchmarks.agreement", description=__doc__)
    flags.add_argument("--only", nargs="+", choices=list(MEASURES), default=list(MEASURES))
    flags.add_argument("--max-samples", type=positive, default=2000, metavar="N")
    args = flags.parse_args(argv)
    print("| Model | Texts | Same answer | Most that a probability moved |\n|---|---|---|---|")
    missed = []
    for key in args.only:
        found = tqdm(MEASURES[key](args.max_samples), key, args.max_samples, mininterval=30)
        same, moved = np.array(list(found)).T
        points = f"{100 * moved.max():.3f} points"
        print(f"| `{key}` | {len(same):,} | {same.mean():.2%} | {points} |", flush=True)
        missed += [key] if same.mean() < SAME or moved.max() > MOVED else []
    if missed:
        sys.exit(f"error: outside the targets: {', '.join(missed)}")


if __name__ == "__main__":
    exit_on_error(main)
