"""How often each method of search finds a question's passage, and how it judges likeness."""

import csv
import io

import numpy as np
from scipy.stats import spearmanr
from tqdm import tqdm

from finetune.common import data
from finetune.common.defaults import SCORED_QUESTIONS
from finetune.common.splits import Splits, sample
from nlpdemo import api
from nlpdemo.data import files, sources
from nlpdemo.data.questions import Question
from nlpdemo.data.splits import SEED
from nlpdemo.errors import InputError
from nlpdemo.models.folder import Score

MOST_QUESTIONS = 1000
SIMILARITY = ("stsb-en", "stsb-zh")
_BESIDE = {"tfidf": "TF-IDF", "bm25": "BM25", "hybrid": "hybrid"}


def scores(most: int | None) -> list[Score]:
    names = [name for names in SCORED_QUESTIONS.values() for name in names]
    recalls = [recall(splits, most) for splits in data.questions(names)]
    return recalls + [likeness(name, most) for name in SIMILARITY]


def recall(splits: Splits[Question], most: int | None) -> Score:
    """The collection is every passage of the test split, or for a quick look those asked about."""
    rows = sample(splits.test, min(most or MOST_QUESTIONS, MOST_QUESTIONS), SEED)
    passages = sorted({row.text for row in (rows if most else splits.test)})

    def at_1(method: str) -> float:
        found = (api.search(row.question, passages, method).hits for row in tqdm(rows, leave=False))
        firsts = (passages[hits[0].index] if hits else None for hits in found)
        return round(
            float(np.mean([x == row.text for x, row in zip(firsts, rows, strict=True)])), 4
        )

    details = {"passages": len(passages), "beside": {v: at_1(k) for k, v in _BESIDE.items()}}
    value = at_1("embedding")
    return Score(splits.name, splits.test_split, "recall at 1", value, len(rows), details)


def likeness(name: str, most: int | None) -> Score:
    """Each pair's first sentence is the query, and all the second ones are the collection."""
    if (folder := sources.locate(name, "benchmark")) is None:
        raise InputError("not_on_hub", name=name)
    table = csv.DictReader(io.StringIO(files.read_text(sources.split_files(folder)["test"])))
    rows = sample(list(table), most, SEED)
    seconds = [row["sentence2"] for row in rows]

    def rho(method: str) -> float:
        found = (api.search(row["sentence1"], seconds, method) for row in tqdm(rows, leave=False))
        own = [next((x.score for x in y.hits if x.index == i), 0) for i, y in enumerate(found)]
        return round(float(spearmanr(own, [float(row["score"]) for row in rows]).statistic), 4)

    beside = {title: rho(method) for method, title in _BESIDE.items() if method != "hybrid"}
    return Score(name, "test", "Spearman ρ", rho("embedding"), len(rows), {"beside": beside})
