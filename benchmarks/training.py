"""Measure the Train tab against its targets, and print the tables of docs/train.md."""

import multiprocessing
import random
import statistics
import threading
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from typing import Any

import jieba
import psutil
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split

from nlpdemo import api
from nlpdemo.cli import exit_on_error
from nlpdemo.data import classroom, sources
from nlpdemo.data.selection import Selection
from nlpdemo.data.tables.table import Table
from nlpdemo.topics.classification.protocol import SEQUENCE_MODELS

HOTEL, THUCNEWS, WAIMAI = "chnsenticorp-hotel", "thucnews-titles", "waimai-10k"
TEXTBOOK_MLP = {"unit": "word", "ngrams": 1, "vocabulary": 3000, "class_weights": True}
RUNS: list[tuple[str, str, dict[str, Any], str]] = [
    (HOTEL, "logistic", {}, "0.87"),
    (HOTEL, "mlp", TEXTBOOK_MLP, "0.85; balanced 0.83"),
    (THUCNEWS, "logistic", {}, "0.85"),
    (THUCNEWS, "naive_bayes", {}, ""),
    *((WAIMAI, model, {}, "" if model == "rnn" else "0.85") for model in SEQUENCE_MODELS),
    (WAIMAI, "lstm", {"pretrained": False}, ""),
    ("ag-news", "logistic", {}, ""),
    ("sst2", "logistic", {}, ""),
]
REPEATS = 5
SIZES = (5_000, 50_000)


def scores() -> None:
    print(
        "| Data | Model | Accuracy | Balanced | Majority | Target | Seconds |\n" + "|---" * 7 + "|"
    )
    for data, model, options, target in RUNS:
        run = api.train_classifier(classroom.table(data), model, **options)
        name = ", ".join([model, *(f"{k}={v}" for k, v in options.items())])
        figures = (run.accuracy, run.balanced_accuracy, run.evaluation.baseline)
        seconds = (
            f"{run.record.seconds:.1f}{'' if run.record.ended == 'finished' else ', cut short'}"
        )
        cells = [data, name, *(f"{x:.3f}" for x in figures), target, seconds]
        print(f"| {' | '.join(cells)} |")


def plain(table: Table, ngrams: int) -> float:
    """What a student would write: jieba, then scikit-learn."""
    texts = [" ".join(jieba.cut(text)) for text in table.texts]
    train, test, labels, truth = train_test_split(
        texts, table.labels, test_size=0.2, random_state=0
    )
    features = TfidfVectorizer(token_pattern=r"\S+", ngram_range=(1, ngrams))
    model = LogisticRegression(max_iter=1000).fit(features.fit_transform(train), labels)
    return float(model.score(features.transform(test), truth))


def speed() -> None:
    """In turns, so that a change in the machine's load touches each alike."""
    table = classroom.table(HOTEL)
    jieba.initialize()
    contenders: dict[str, Callable[[], object]] = {
        "Plain jieba and scikit-learn, single words": lambda: plain(table, 1),
        "Plain, with word pairs too": lambda: plain(table, 2),
        "Ours, first run (words, pairs and characters)": lambda: api.train_classifier(
            replace(table)
        ),
        "Ours, second run on the same table": lambda: api.train_classifier(table),
    }
    rounds = [[_seconds(call) for call in contenders.values()] for _ in range(REPEATS)]
    print("| Hotel reviews, TF-IDF, logistic regression | Time, as a ratio |\n|---|---|")
    for i, name in enumerate(contenders):
        print(f"| {name} | {statistics.median(times[i] / times[0] for times in rounds):.2f} |")


def growth() -> None:
    print(f"| Model | Time, {SIZES[1]:,} rows against {SIZES[0]:,} | Extra memory |\n|---|---|---|")
    for model in ("naive_bayes", "logistic", "mlp", "cnn", "lstm"):
        costs = []
        for size in SIZES:
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as fresh:
                costs.append(fresh.submit(_cost, model, size).result())
        (time_a, memory_a), (time_b, memory_b) = costs
        memory = f"{memory_a:.0f} MB to {memory_b:.0f} MB, {memory_b / memory_a:.1f} times"
        print(f"| {model} | {time_b / time_a:.1f} times | {memory} |", flush=True)


def _cost(model: str, size: int) -> tuple[float, float]:
    """Seconds for one epoch with no time limit, and the most megabytes above the start."""
    source = sources.tables("online-shopping-10-cats", Selection()).values()
    rows = [row for part in source for row in zip(part.texts, part.labels, strict=True)]
    texts, labels = zip(*random.Random(0).sample(rows, size), strict=True)
    table = Table(list(texts), list(labels))
    api.train_classifier(
        classroom.table("sample-reviews-zh"), model, epochs=1
    )  # loads what it needs
    process, done = psutil.Process(), threading.Event()
    sizes = [process.memory_info().rss]

    def watch() -> None:
        while not done.wait(0.02):
            sizes.append(process.memory_info().rss)

    threading.Thread(target=watch).start()
    seconds = _seconds(lambda: api.train_classifier(table, model, epochs=1, seconds=10**6))
    done.set()
    return seconds, max(max(sizes) - sizes[0], 10**6) / 1e6


def _seconds(call: Callable[[], object]) -> float:
    started = time.process_time()
    call()
    return time.process_time() - started


def main() -> None:
    for table in (scores, speed, growth):
        table()
        print(flush=True)


if __name__ == "__main__":
    exit_on_error(main)
