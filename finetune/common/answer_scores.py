"""How well a model answers questions, and how often it sees that a passage has no answer."""

import random
import string
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np
import regex
from tqdm import tqdm

from finetune.common.splits import Splits, sample
from nlpdemo import api
from nlpdemo.data.questions import Question
from nlpdemo.data.splits import SEED
from nlpdemo.errors import InputError
from nlpdemo.models.folder import Score
from nlpdemo.models.store import Source
from nlpdemo.text.sentences import sentence_spans
from nlpdemo.text.spans import Span
from nlpdemo.topics.answering.results import Answer

MOST_QUESTIONS = {"en": 1000, "zh": 400}  # a Chinese passage takes six times as long
UNANSWERABLE = 0.15  # of that number
_UNIT = regex.compile(r"\p{Han}|[^\s\p{Han}]+")


def units(text: str) -> list[str]:
    """As SQuAD's script has it: lower case, no punctuation and no articles.

    A Chinese character is a unit, and a Chinese answer loses Chinese punctuation too.
    """
    kept = (x for x in text.lower() if x not in string.punctuation)
    if regex.search(r"\p{Han}", text):
        kept = (x for x in kept if not unicodedata.category(x).startswith("P"))
    return _UNIT.findall(regex.sub(r"\b(?:a|an|the)\b", " ", "".join(kept)))


def f1(given: str, row: Question) -> float:
    """The share of units in common with the closest of the right answers."""
    if not row.answers:
        return float(not given)
    own = Counter(units(given))
    rights = (Counter(units(answer.text)) for answer in row.answers)
    return max(2 * (own & right).total() / max(own.total() + right.total(), 1) for right in rights)


def unanswerable(rows: Sequence[Question], count: int) -> Iterator[tuple[str, Question]]:
    """Questions whose answer's words are nowhere in their passage, by turns of two kinds.

    The one has another passage, from the same article if there is one. The other, which is far
    harder, has its own passage without the sentences that hold the answer.
    """
    draw, answered = random.Random(SEED), [row for row in rows if row.answers]
    for number, row in enumerate(sample(answered, count, SEED + 1)):
        if number % 2:
            rest = " ".join(x.text for x in sentence_spans(row.text) if not _overlaps(x, row))
            kind, passages = "sentence removed", [rest] if rest and _lacks(rest, row) else []
        else:
            others = [x for x in rows if _lacks(x.text, row)]
            others = [x for x in others if x.article == row.article] or others
            kind, passages = "other passage", [x.text for x in others]
        if passages:
            yield kind, Question(draw.choice(passages), row.question, ())


def _lacks(text: str, row: Question) -> bool:
    return not any(answer.text.lower() in text.lower() for answer in row.answers)


def _overlaps(sentence: Span, row: Question) -> bool:
    touches = any(x.start < sentence.end and sentence.start < x.end for x in row.answers)
    return touches or not _lacks(sentence.text, row)


def answers(rows: Sequence[Question], model: Source, language: str) -> list[Answer | None]:
    """None for a question or a passage that is past the app's limits."""

    def one(row: Question) -> Answer | None:
        try:
            return api.answer(row.question, row.text, model, language)
        except InputError as error:
            if error.code not in ("question_too_many_tokens", "text_too_long", "no_words"):
                raise
            return None

    return [one(row) for row in tqdm(rows, desc="Answering", leave=False)]


def scores(
    model: Source, language: str, sets: Sequence[Splits[Question]], most: int | None = None
) -> list[Score]:
    """A question that the model declines to answer scores 0."""
    found, count = [], min(most or MOST_QUESTIONS[language], MOST_QUESTIONS[language])
    for splits in sets:
        rows = sample(splits.test, count, SEED)
        given = [x.text if x else "" for x in answers(rows, model, language)]
        made = list(unanswerable(splits.test, round(count * UNANSWERABLE)))
        declined = [not (x and x.text) for x in answers([q for _, q in made], model, language)]
        pairs = list(zip(given, rows, strict=True))
        beside = {
            "exact": np.mean([any(units(x) == units(a.text) for a in r.answers) for x, r in pairs]),
            "declined": np.mean([not x for x in given]),
        }
        for kind in sorted({kind for kind, _ in made}):
            of_kind = [x for x, (own, _) in zip(declined, made, strict=True) if own == kind]
            beside[f"declined with {kind}"] = np.mean(of_kind)
        value = round(float(np.mean([f1(*pair) for pair in pairs])), 4)
        details = {"beside": {name: round(float(x), 4) for name, x in beside.items()}}
        found.append(Score(splits.name, splits.test_split, "answer F1", value, len(rows), details))
    return found
