"""Scores on test data. Every prediction goes through the public API, as a user's would."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import Any

from scipy.stats import spearmanr
from sklearn.metrics import confusion_matrix
from tqdm import tqdm

from finetune.common import data
from finetune.common.baseline import tfidf_logistic
from finetune.common.defaults import TEST_ANALOGIES, TEST_PAIRS
from finetune.common.splits import Splits, sample
from nlpdemo import api
from nlpdemo.data.examples import Review, Sentence
from nlpdemo.data.splits import SEED
from nlpdemo.errors import InputError
from nlpdemo.limits import MODEL_CHARACTERS, is_blank
from nlpdemo.models.folder import Score
from nlpdemo.models.store import Source
from nlpdemo.sequence.pos_tags import JOINT
from nlpdemo.topics.vectors.space import space_for


def sentiment(
    model: Source,
    language: str,
    sets: Sequence[Splits[Review]],
    most: int | None = None,
    baseline_rows: int | None = None,
) -> list[Score]:
    """Accuracy on each set, beside two baselines. They learn from all the rows, unless told."""
    train = sample([row for splits in sets for row in splits.train], baseline_rows, SEED)
    classic = tfidf_logistic(language, len(train))
    classic.fit([row.text for row in train], [row.label for row in train])
    labels = sorted({row.label for s in sets for row in s.train + s.validation + s.test})
    scores = []
    for splits in sets:
        rows = sample(splits.test, most, SEED)
        truth = [row.label for row in rows]
        majority = Counter(row.label for row in splits.train or train).most_common(1)[0][0]
        answers = [
            _answer(row, model, language, labels) for row in tqdm(rows, splits.name, mininterval=5)
        ]
        result = _judge(truth, answers, labels)
        details = {
            "labels": labels,
            "confusion": result["confusion"],
            "majority": _judge(truth, [majority] * len(rows), labels),
            "tfidf": _judge(truth, list(classic.predict([row.text for row in rows])), labels),
        }
        name, split = splits.name, splits.test_split
        scores.append(Score(name, split, "accuracy", result["accuracy"], len(rows), details))
    return scores


def _answer(row: Review, model: Source, language: str, labels: list[str]) -> str:
    try:
        return api.sentiment(row.text[:MODEL_CHARACTERS], model, language).label
    except InputError as error:
        if error.code not in ("nothing_to_read", "empty_text"):
            raise
        return labels[labels.index(row.label) - 1]  # declining to answer counts as a mistake


def _judge(truth: list[str], answers: list[str], labels: list[str]) -> dict[str, Any]:
    matrix = confusion_matrix(truth, answers, labels=labels)  # rows are true, columns predicted
    return {
        "accuracy": round(float(matrix.trace() / len(truth)), 6),
        "confusion": matrix.tolist(),
    }


def ner(
    model: Source, language: str, sets: Sequence[Splits[Sentence]], most: int | None = None
) -> list[Score]:
    """Span F1: an entity counts only if its start, end and label are all right."""
    scores = []
    for splits in sets:
        rows = sample(splits.test, most, SEED)
        right = found = wanted = 0
        for row in tqdm(rows, splits.name, mininterval=5):
            gold, (text, _) = set(row.spans(language)), row.as_typed(language)
            text = text[:MODEL_CHARACTERS]
            entities = [] if is_blank(text) else api.entities(text, model, language).entities
            spans = {(entity.label, entity.start, entity.end) for entity in entities}
            right, found, wanted = right + len(gold & spans), found + len(spans), wanted + len(gold)
        details = {"precision": _share(right, found), "recall": _share(right, wanted)}
        f1 = _share(2 * right, found + wanted)
        scores.append(Score(splits.name, splits.test_split, "span F1", f1, len(rows), details))
    return scores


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


def generation(
    model: Source, language: str, sets: Sequence[Splits[Review]], most: int | None = None
) -> list[Score]:
    """Perplexity for each token of all the test texts together, each text's end included."""
    texts = [row.text[:MODEL_CHARACTERS] for s in sets for row in sample(s.test, most, SEED)]
    total, tokens, unknown = 0.0, 0, 0
    for text in tqdm([text for text in texts if not is_blank(text)], "Perplexity", mininterval=5):
        result = api.surprise(text, model, language, whole=True)
        total, tokens = total + result.log_probability, tokens + result.predicted
        unknown += sum(token.unknown for token in result.tokens)
    name = sets[0].name if len(sets) == 1 else "all sources"
    details = {"tokens": tokens, "unknown": _share(unknown, tokens)}
    return [
        Score(name, "test", "perplexity", round(math.exp(-total / tokens), 3), len(texts), details)
    ]


def vectors(model: Source, language: str, most: int | None = None) -> list[Score]:
    """Analogy accuracy and agreement with people's ratings, where every word has a vector."""
    vocabulary = set(space_for([], model, language).words)
    scores = []
    for name, size in [(TEST_ANALOGIES[language], 4), (TEST_PAIRS[language], 2)]:
        lines = data.benchmark_lines(name) or []
        covered = [line for line in lines if vocabulary.issuperset(line[:size])]
        if len(covered) < 2:
            print(f"Not scored on {name}: it is not in NLPDEMO_DATA_DIR, or its words are unknown.")
            continue
        metric, measure = ("accuracy", _analogies) if size == 4 else ("Spearman ρ", _agreement)
        asked = sample(covered, most, SEED)
        value = round(measure(asked, model, language), 4)
        details = {"coverage": _share(len(covered), len(lines))}
        scores.append(Score(name, "test", metric, value, len(asked), details))
    return scores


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
