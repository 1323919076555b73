"""Scores on test data. Every prediction goes through the public API, as a user's would."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate
from typing import Any

import numpy as np
from scipy.stats import spearmanr
from sklearn.metrics import confusion_matrix
from tqdm import tqdm

from finetune.common import data
from finetune.common.baseline import tfidf_logistic
from finetune.common.defaults import SCORED_PROSE, TEST_ANALOGIES, TEST_PAIRS
from finetune.common.f1 import F1
from finetune.common.splits import Splits, sample
from nlpdemo import api
from nlpdemo.data.examples import Review, Sentence
from nlpdemo.data.registry import REGISTRY
from nlpdemo.data.sense_tags import SenseTagged, Target
from nlpdemo.data.splits import SEED
from nlpdemo.errors import InputError
from nlpdemo.limits import MODEL_CHARACTERS, is_blank
from nlpdemo.models.folder import Score
from nlpdemo.models.store import Source
from nlpdemo.sequence.pos_tags import JOINT
from nlpdemo.topics.classification.protocol import NEUTRAL, POLAR, SENTIMENTS
from nlpdemo.topics.vectors.space import VectorSpace, space_for

# A larger test set is sampled. BERT would take an hour over them all, for one more digit.
MOST_REVIEWS = 1500
MOST_QUESTIONS = 6000
MOST_TARGETS = 2000  # tagged words
MOST_RECASED = 1000  # sentences
MOST_CHARACTERS = 25_000

Spans = set[tuple[str, int, int]]


def sentiment(
    model: Source,
    language: str,
    sets: Sequence[Splits[Review]],
    most: int | None = None,
    baseline_rows: int | None = None,
) -> list[Score]:
    """Each set's score, beside two baselines. They learn from all the rows, unless told.

    A set with no neutral rows asks for a two-way choice. One with them is scored by the mean
    recall of the three classes, so that a model gains nothing by favouring the largest.
    """
    train = sample([row for splits in sets for row in splits.train], baseline_rows, SEED)
    classic = tfidf_logistic(language, len(train))
    classic.fit([row.text for row in train], [row.label for row in train])
    every = sorted({row.label for s in sets for row in s.train + s.validation + s.test})
    scores = []
    for splits in data.scorable(sets):
        rows = sample(splits.test, min(most or MOST_REVIEWS, MOST_REVIEWS), SEED)
        own = {row.label for row in splits.train + splits.test}
        two_way = tuple(every) == SENTIMENTS and NEUTRAL not in own
        labels = list(POLAR) if two_way else every
        metric = "mean recall" if tuple(labels) == SENTIMENTS else "accuracy"
        truth = [row.label for row in rows]
        majority = Counter(row.label for row in splits.train or train).most_common(1)[0][0]
        chances = classic.predict_proba([row.text for row in rows])
        chances[:, [label not in labels for label in classic.classes_]] = 0
        answers = [
            _answer(row, model, language, labels) for row in tqdm(rows, splits.name, mininterval=5)
        ]
        result = _judge(truth, [label for label, _ in answers], labels)
        right = [label == wanted for (label, _), wanted in zip(answers, truth, strict=True)]
        details = {
            "labels": labels,
            "confusion": result["confusion"],
            "calibration_error": calibration_error([sure for _, sure in answers], right),
            "majority": _judge(truth, [majority] * len(rows), labels),
            "tfidf": _judge(truth, list(classic.classes_[chances.argmax(axis=1)]), labels),
        }
        scores.append(
            Score(splits.name, splits.test_split, metric, result[metric], len(rows), details)
        )
    return scores


def _answer(row: Review, model: Source, language: str, labels: list[str]) -> tuple[str, float]:
    """The label and its probability."""
    try:
        verdict = api.sentiment(row.text[:MODEL_CHARACTERS], model, language, NEUTRAL in labels)
    except InputError as error:
        if error.code not in ("nothing_to_read", "empty_text"):
            raise
        return labels[labels.index(row.label) - 1], 0  # declining to answer counts as a mistake
    return verdict.label, verdict.probabilities[verdict.label]


def _judge(truth: list[str], answers: list[str], labels: list[str]) -> dict[str, Any]:
    matrix = confusion_matrix(truth, answers, labels=labels)  # rows are true, columns predicted
    sizes = matrix.sum(axis=1)
    return {
        "accuracy": round(float(matrix.trace() / len(truth)), 6),
        "mean recall": round(float((matrix.diagonal()[sizes > 0] / sizes[sizes > 0]).mean()), 6),
        "confusion": matrix.tolist(),
    }


def calibration_error(confidences: Sequence[float], right: Sequence[bool]) -> float:
    """The mean gap between how sure the answers are and how often right, over ten bins."""
    bins = np.minimum(np.multiply(confidences, 10).astype(int), 9)
    gaps = np.bincount(bins, np.subtract(confidences, right))
    return round(float(np.abs(gaps).sum() / len(right)), 4)


def ner(
    model: Source, language: str, sets: Sequence[Splits[Sentence]], most: int | None = None
) -> list[Score]:
    """Span F1: an entity counts only if its start, end and label are all right."""

    def found_in(row: Sentence, recase: Callable[[str], str] = str) -> Spans:
        text = row.as_typed(language)[0][:MODEL_CHARACTERS]
        entities = [] if is_blank(text) else api.entities(recase(text), model, language).entities
        return {(entity.label, entity.start, entity.end) for entity in entities}

    scores = []
    for splits in data.scorable(sets):
        rows = sample(splits.test, most, SEED)
        # A set whose kinds were renamed has its own idea of what is "miscellaneous".
        ignored = "MISC" if splits.name in REGISTRY and REGISTRY[splits.name].renamed else ""
        pairs = [
            (set(x.spans(language)), found_in(x)) for x in tqdm(rows, splits.name, mininterval=5)
        ]
        f1 = _span_f1(pairs, ignored)
        details = {"precision": f1.precision, "recall": f1.recall}
        if language == "en" and not ignored:
            some = sample(list(range(len(rows))), MOST_RECASED, SEED)
            details["as_written"] = _span_f1(pairs[i] for i in some).value
            for name, recase in {"lower_case": str.lower, "capitals": str.upper}.items():
                recased = [(pairs[i][0], found_in(rows[i], recase)) for i in some]
                details[name] = _span_f1(recased).value
        scores.append(
            Score(splits.name, splits.test_split, "span F1", f1.value, len(rows), details)
        )
    return scores


def _span_f1(pairs: Iterable[tuple[Spans, Spans]], ignored: str = "") -> F1:
    """Of the wanted and the found spans of each sentence."""
    total = F1()
    for pair in pairs:
        total.add(*([span for span in spans if span[0] != ignored] for spans in pair))
    return total


def pos(
    model: Source, language: str, name: str, test: list[Sentence], most: int | None = None
) -> Score:
    """From running text, so a word is right only if it was also cut as the treebank cuts it."""
    rows = sample(test, most, SEED)
    words = cut = right = fine = 0
    for row in tqdm(rows, name, mininterval=5):
        text, starts = row.as_typed(language)
        tokens = api.parts_of_speech(text[:MODEL_CHARACTERS], language, model).tokens
        found = {(token.start, token.text): token for token in tokens}
        for start, word, tags in zip(starts, row.words, row.tags, strict=True):
            words += 1
            if token := found.get((start, word)):
                tag, _, fine_tag = tags.partition(JOINT)
                cut, right = cut + 1, right + (token.tag == tag)
                fine += token.fine_tag == fine_tag
    details = {"cut_alike": _share(cut, words), "of_those": _share(right, cut)}
    details |= {"fine": _share(fine, words)} if language == "en" and fine else {}
    return Score(name, "test", "accuracy", _share(right, words), words, details)


def senses(
    model: Source, sets: Sequence[Splits[SenseTagged]], most: int | None = None
) -> list[Score]:
    """From running text: each method gets the word as typed, and no lemma or part of speech."""

    def is_right(method: Source, text: str, target: Target) -> bool:
        try:
            best = api.disambiguate(text, target.text, method, start=target.start).senses[0]
        except InputError:  # declining to answer counts as a mistake
            return False
        return not set(target.keys).isdisjoint(best.keys)

    scores = []
    for splits in (splits for splits in sets if splits.test):
        every = [(row.text, target) for row in splits.test for target in row.targets]
        asked = sample(every, min(most or MOST_TARGETS, MOST_TARGETS), SEED)
        ours, first, lesk = (
            _share(sum(is_right(x, *one) for one in tqdm(asked, mininterval=5)), len(asked))
            for x in (model, "first", "lesk")
        )
        details = {"first": first, "lesk": lesk}
        scores.append(Score(splits.name, "test", "accuracy", ours, len(asked), details))
    return scores


def generation(
    model: Source, language: str, sets: Sequence[Splits[Review]], most: int | None = None
) -> list[Score]:
    """Perplexity for each token of a set's test texts together, each text's end included."""
    scores = []
    for splits in [s for s in sets if s.name in SCORED_PROSE] or sets:
        texts = [x.text[:MODEL_CHARACTERS] for x in splits.test[:most] if not is_blank(x.text)]
        before = accumulate(map(len, texts), initial=0)
        texts = [text for text, read in zip(texts, before, strict=False) if read < MOST_CHARACTERS]
        total, tokens, unknown = 0.0, 0, 0
        for text in tqdm(texts, splits.name, mininterval=5):
            result = api.surprise(text, model, language, whole=True)
            total, tokens = total + result.log_probability, tokens + result.predicted
            unknown += sum(token.unknown for token in result.tokens)
        value, details = (
            math.exp(-total / tokens),
            {"tokens": tokens, "unknown": _share(unknown, tokens)},
        )
        scores.append(
            Score(splits.name, "test", "perplexity", round(value, 3), len(texts), details)
        )
    return scores


def vectors(model: Source, language: str, most: int | None = None) -> list[Score]:
    """Analogy accuracy and agreement with people's ratings, on the questions that can be asked.

    An analogy whose answer is outside the vocabulary can be asked, and is always got wrong.
    """
    space = space_for([], model, language)
    scores = []
    for name, size in [(TEST_ANALOGIES[language], 4), (TEST_PAIRS[language], 2)]:
        lines = data.benchmark_lines(name) or []
        covered = [
            line for line in lines if all(_has_vector(space, x) for x in line[: min(size, 3)])
        ]
        if len(covered) < 2:
            print(f"Not scored on {name}: it is not in NLPDEMO_DATA_DIR, or its words are unknown.")
            continue
        metric, measure = ("accuracy", _analogies) if size == 4 else ("Spearman ρ", _agreement)
        asked = sample(covered, min(most or MOST_QUESTIONS, MOST_QUESTIONS), SEED)
        value = round(measure(asked, model, language), 4)
        details = {"coverage": _share(len(covered), len(lines))}
        scores.append(Score(name, "test", metric, value, len(asked), details))
    return scores


def _has_vector(space: VectorSpace, word: str) -> bool:
    try:
        return bool(space.known(word))
    except InputError:
        return False


def _analogies(questions: list[list[str]], model: Source, language: str) -> float:
    return sum(
        api.analogy(a, b, c, 1, language, model).words[0].word == d
        for a, b, c, d in tqdm(questions, "Analogies", mininterval=5)
    ) / len(questions)


def _agreement(pairs: list[list[str]], model: Source, language: str) -> float:
    cosines = [api.similarity(a, b, language, model) for a, b, _ in pairs]
    return float(spearmanr(cosines, [float(rating) for *_, rating in pairs]).statistic)


def _share(part: int, whole: int) -> float:
    return round(part / whole, 4) if whole else 0.0
