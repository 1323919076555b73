"""The 8-bit models against the same in float32, on test data. A table of docs/performance.md."""

import argparse
import math
import os
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TypeVar
from unittest import mock

import numpy as np
from scipy.special import softmax
from tqdm import tqdm

from finetune import data
from finetune.defaults import ENTITIES, REVIEWS
from finetune.flags import positive
from finetune.splits import sample
from nlpdemo import settings
from nlpdemo.classification.bert import BertClassifier
from nlpdemo.cli import exit_on_error
from nlpdemo.generation.gpt2 import Gpt2
from nlpdemo.models import store
from nlpdemo.models.catalog import CATALOG
from nlpdemo.models.engine import agreement
from nlpdemo.models.engine.agreement import Agreement
from nlpdemo.models.engine.protocol import Step
from nlpdemo.tagging.bert import BertTagger
from nlpdemo.tagging.bio import chunks

Model = TypeVar("Model")


def both(key: str, kind: Callable[[Path], Model]) -> list[Model]:
    """In float32, and as it runs by default."""
    models = []
    for value in "10":
        with mock.patch.dict(os.environ, {settings.FLOAT32: value}):
            models.append(kind(store.locate(CATALOG[key])))
    return models


def summary(
    name: str, same: Sequence[bool], moved: Sequence[float], metric: str, scores: Sequence[float]
) -> Agreement:
    typical, rare, most = (round(float(x), 4) for x in np.percentile(moved, [50, 99, 100]))
    exact, fast = (round(float(score), 4) for score in scores)
    share = round(float(np.mean(same)), 4)
    return Agreement(name, len(same), share, typical, rare, most, metric, exact, fast)


def sentiment(language: str, most: int) -> Agreement:
    sets = data.reviews(REVIEWS[language])
    rows = [row for splits in sets for row in sample(splits.test, most // len(sets), 0)]
    models = both(f"sentiment-bert-{language}", BertClassifier)
    exact, fast = (softmax(model.logits([row.text for row in rows]), axis=1) for model in models)
    truth = [models[0].labels.index(row.label) for row in rows]
    scores = [np.mean(shares.argmax(1) == truth) for shares in (exact, fast)]
    same, moved = exact.argmax(1) == fast.argmax(1), abs(exact - fast).max(1)
    return summary(", ".join(splits.name for splits in sets), same, moved, "accuracy", scores)


def entities(language: str, most: int) -> Agreement:
    """A sentence agrees only if all its tags do. Probabilities are those of words in entities."""
    (splits,) = data.sentences(ENTITIES[language])
    models = both(f"ner-bert-{language}", BertTagger)
    same, moved, counts = [], [], np.zeros((2, 2))
    for row in tqdm(sample(splits.test, most, 0), splits.name, mininterval=5):
        answers = [model.tag(row.as_typed(language)[0], language) for model in models]
        pairs = list(zip(*answers, strict=True))
        same.append(all(a.tag == b.tag for a, b in pairs))
        moved += [abs(a.probability - b.probability) for a, b in pairs if a.tag == b.tag != "O"]
        gold = set(row.spans(language))
        for count, words in zip(counts, answers, strict=True):
            spans = chunks([word.tag for word in words])
            found = {(label, words[a].start, words[b - 1].end) for label, a, b in spans}
            count += 2 * len(gold & found), len(gold) + len(found)
    return summary(splits.name, same, moved, "span F1", list(counts[:, 0] / counts[:, 1]))


def generation(most: int) -> Agreement:
    """News, in passages of 128 tokens."""
    (splits,) = data.reviews(["ag-news"])
    models = both("lm-gpt2-en", Gpt2)
    ids = models[0].encode("\n".join(row.text for row in sample(splits.test, most // 4, 0))).ids
    same, moved, losses = [], [], []
    for start in tqdm(range(0, len(ids) - 128, 128), splits.name, mininterval=5):
        step, wanted = Step(ids[start : start + 128], kept=128), ids[start + 1 : start + 129]
        exact, fast = (softmax(model.model.advance(step)[0], axis=1) for model in models)
        same += list(exact.argmax(1) == fast.argmax(1))
        moved += list(abs(exact - fast).max(1))
        losses.append([-np.log(shares[range(128), wanted]).mean() for shares in (exact, fast)])
    return summary(splits.name, same, moved, "perplexity", [*map(math.exp, np.mean(losses, 0))])


MEASURES: dict[str, Callable[[int], Agreement]] = {
    **{f"sentiment-bert-{x}": partial(sentiment, x) for x in ("en", "zh")},
    **{f"ner-bert-{x}": partial(entities, x) for x in ("en", "zh")},
    "lm-gpt2-en": generation,
}


def table(results: dict[str, Agreement]) -> str:
    lines = [
        "| Model | Data | Compared | Same answer | Metric | Float32 | 8-bit "
        "| Points moved: median, 99th percentile, most |",
        "|---" * 8 + "|",
    ]
    for key, x in results.items():
        moved = ", ".join(f"{100 * share:.1f}" for share in (x.typical, x.rarely_over, x.largest))
        cells = [f"`{key}`", x.data, f"{x.count:,}", f"{x.same:.1%}", x.metric]
        lines.append(f"| {' | '.join(cells)} | {x.float32:.4g} | {x.fast:.4g} | {moved} |")
    return "\n".join(lines)


def main(argv: Sequence[str] | None = None) -> None:
    flags = argparse.ArgumentParser("python -m benchmarks.agreement", description=__doc__)
    flags.add_argument("--only", nargs="+", choices=list(MEASURES), default=list(MEASURES))
    flags.add_argument("--max-samples", type=positive, default=1000, metavar="N")
    flags.add_argument(
        "--record", action="store_true", help="write the figures that the page shows"
    )
    args = flags.parse_args(argv)
    results = {key: MEASURES[key](args.max_samples) for key in args.only}
    if args.record:
        agreement.record(results)
    print(table(results))


if __name__ == "__main__":
    exit_on_error(main)
