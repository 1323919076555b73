"""Fits a reader's test of whether a passage answers a question, on validation rows."""

from dataclasses import astuple, fields
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from finetune.common import answer_scores
from finetune.common.splits import sample
from nlpdemo.data.questions import Question
from nlpdemo.data.splits import SEED
from nlpdemo.errors import InputError
from nlpdemo.topics.answering.abstention import Abstention, Evidence

MOST_ROWS = {"en": 600, "zh": 240}  # a Chinese passage takes six times as long
NO_ANSWER = [field.name for field in fields(Evidence)].index("no_answer")
F1_COST = 0.005  # what declining may take from the score on questions that do have an answer


def fit(reader: Path, rows: list[Question], language: str) -> Abstention:
    asked = sample(rows, MOST_ROWS[language], SEED)
    asked = asked + [row for _, row in answer_scores.unanswerable(rows, len(asked) * 2 // 3)]
    found = zip(asked, answer_scores.answers(asked, reader, language), strict=True)
    read = [(row, answer) for row, answer in found if answer]
    evidence = np.array([astuple(answer.evidence) for _, answer in read])
    has_answer = np.array([bool(row.answers) for row, _ in read])
    if len(set(has_answer)) < 2:
        raise InputError("too_few_passages")
    regression = LogisticRegression(C=10, class_weight="balanced", max_iter=1000)
    if regression.fit(evidence, has_answer).coef_[0, NO_ANSWER] > 0:
        evidence[:, NO_ANSWER] = 0  # this reader was never taught to point at [CLS]
    answerable = regression.fit(evidence, has_answer).predict_proba(evidence)[has_answer, 1]
    earned = [answer_scores.f1(x.candidates[0].text, row) for row, x in read if row.answers]
    return Abstention(
        tuple(regression.coef_[0].round(4).tolist()),
        round(float(regression.intercept_[0]), 4),
        round(threshold(answerable.tolist(), earned), 4),
    )


def threshold(answerable: list[float], earned: list[float]) -> float:
    """The highest that costs no more than F1_COST. More likely than not is always enough."""
    lost = 0.0
    for probability, f1 in sorted(zip(answerable, earned, strict=True)):
        if (lost := lost + f1 / len(earned)) > F1_COST:
            return min(probability, 0.5)
    return 0.5
