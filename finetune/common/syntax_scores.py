"""Scores for words and trees, from running text: a word that is cut wrongly is an error.

Each test sentence is given alone, and is compared by where its words stand in that text.
"""

from collections.abc import Hashable, Iterable, Sequence
from typing import Any

from tqdm import tqdm

from finetune.common import data
from finetune.common.f1 import F1
from finetune.common.splits import Splits, sample
from nlpdemo import api
from nlpdemo.data.examples import Sentence
from nlpdemo.data.splits import SEED
from nlpdemo.models.folder import Score
from nlpdemo.models.store import Source
from nlpdemo.sequence.pos_tags import JOINT
from nlpdemo.text.patterns import is_word
from nlpdemo.text.spans import Span


def words(model: Source, sets: Sequence[Splits[Sentence]], most: int | None = None) -> list[Score]:
    scores = []
    for splits in sets:
        ours, jieba = F1(), F1()
        for row in tqdm(sample(splits.test, most, SEED), splits.name, mininterval=5):
            text, wanted = row.as_written("zh")
            ours.add(
                map(_place, wanted), map(_place, api.tokenize(text, "neural", model=model).tokens)
            )
            jieba.add(map(_place, wanted), map(_place, api.tokenize(text).tokens))
        details = {"beside": {"jieba": jieba.value}}
        scores.append(Score(splits.name, "test", "word F1", ours.value, ours.wanted, details))
    return scores


def dependencies(
    model: Source, language: str, sets: Sequence[Splits[Sentence]], most: int | None = None
) -> list[Score]:
    """As in the CoNLL 2018 shared task: F1, with punctuation, and nmod:poss counts as nmod."""
    scores = []
    for splits in data.scorable(sets):
        sums = {metric: F1() for metric in ("words", "tags", "UAS", "LAS")}
        for row in tqdm(sample(splits.test, most, SEED), splits.name, mininterval=5):
            text, spans = row.as_written(language)
            wanted = _claims(spans, row.tags, row.heads, row.relations)
            found = [
                claims
                for x in api.parse(text, model, language).sentences
                for claims in _claims(
                    x, *zip(*((y.tag, y.head, y.relation) for y in x), strict=True)
                )
            ]
            for metric, total in sums.items():
                total.add((word[metric] for word in wanted), (word[metric] for word in found))
        las = sums.pop("LAS")
        details = {"beside": {metric: total.value for metric, total in sums.items()}}
        scores.append(Score(splits.name, "test", "LAS", las.value, las.wanted, details))
    return scores


def _claims(spans: Sequence[Span], *columns: Sequence[Any]) -> list[dict[str, Hashable]]:
    """What each metric asks of each word, given its tag, head and relation."""
    places = [None, *map(_place, spans)]
    return [
        {
            "words": place,
            "tags": (place, tag.partition(JOINT)[0]),
            "UAS": (place, places[head]),
            "LAS": (place, places[head], relation.partition(":")[0]),
        }
        for place, tag, head, relation in zip(places[1:], *columns, strict=True)
    ]


def constituents(
    model: Source, language: str, sets: Sequence[Splits[Sentence]], most: int | None = None
) -> list[Score]:
    """As in PARSEVAL, punctuation at a phrase's edge does not count, and neither does ROOT."""
    scores = []
    for splits in data.scorable(sets):
        brackets, cuts = F1(), F1()
        for row in tqdm(sample(splits.test, most, SEED), splits.name, mininterval=5):
            text, spans = row.as_written(language)
            sentences = api.constituents(text, model, language).sentences
            found = [
                bracket
                for x in sentences
                for bracket in _brackets(
                    text, x.words, [(y.label, y.first, y.after) for y in x.phrases]
                )
            ]
            brackets.add(_brackets(text, spans, row.phrases), found)
            cuts.add(map(_place, spans), (_place(word) for x in sentences for word in x.words))
        details = {"beside": {"words": cuts.value}}
        scores.append(
            Score(splits.name, "test", "labelled F1", brackets.value, brackets.wanted, details)
        )
    return scores


def _brackets(
    text: str, spans: Sequence[Span], phrases: Iterable[tuple[str, int, int]]
) -> list[Hashable]:
    found: list[Hashable] = []
    for label, first, after in phrases:
        stretch = range(spans[first].start, spans[after - 1].end)
        if inside := [i for i in stretch if is_word(text[i]) or text[i] in "$%#"]:
            found.append((label, inside[0], inside[-1]))
    return found


def _place(span: Span) -> tuple[int, int]:
    return span.start, span.end
