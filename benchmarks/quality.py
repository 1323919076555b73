"""Score the app's models through the public API, and print the table of docs/models.md."""

import argparse
import os
from collections.abc import Sequence
from functools import partial

from benchmarks import retrieval
from finetune.common import (
    answer_scores,
    data,
    pairs,
    prose,
    scoring,
    syntax_scores,
    translation_scores,
)
from finetune.common.card import notes, record_scores
from finetune.common.defaults import (
    ENTITIES,
    NEWS_ENTITIES,
    PARALLEL,
    PROSE_CHARACTERS,
    REVIEWS,
    SCORED_PROSE,
    SCORED_QUESTIONS,
    SEGMENTED,
    SENSES,
    SENTIMENT,
    TREEBANKS,
    TREES,
)
from finetune.common.flags import positive
from finetune.common.splits import Splits, sample
from nlpdemo import settings
from nlpdemo.cli import exit_on_error
from nlpdemo.data import files, sources
from nlpdemo.data.splits import SEED
from nlpdemo.data.tables.grids import read_grid
from nlpdemo.errors import InputError
from nlpdemo.models import store
from nlpdemo.models.catalog import CATALOG, SHIPPED
from nlpdemo.models.folder import Score, read_scores
from nlpdemo.text.language import LANGUAGES

_HOTEL, _WAIMAI, _SHOPPING = REVIEWS["zh"]
TARGETS: dict[str, dict[str, float]] = {
    "vectors-en": {"analogy-google": 0.55, "wordsim353": 0.68},
    "vectors-zh": {"analogy-ca-translated": 0.65, "wordsim297-zh": 0.62},
    "glove-en": {},
    "glove-zh": {},
    "sentiment-lstm-en": {"sst2": 0.83},
    "sentiment-bert-en": {"sst2": 0.90, "dynasent": 0.60, "tweeteval-sentiment": 0.66},
    "sentiment-lstm-zh": {_HOTEL: 0.87, _WAIMAI: 0.88, _SHOPPING: 0.91},
    "sentiment-bert-zh": {_HOTEL: 0.90, _WAIMAI: 0.90, _SHOPPING: 0.93, "smp2020-ewect": 0.80},
    "ner-lookup-en": {},
    "ner-hmm-en": {"conll2003": 0.72},
    "ner-crf-en": {"conll2003": 0.81},
    "ner-bert-en": {"conll2003": 0.90, "wnut17": 0.58},
    "ner-lookup-zh": {},
    "ner-hmm-zh": {"msra-ner": 0.50},
    "ner-crf-zh": {"msra-ner": 0.83},
    "ner-bert-zh": {"msra-ner": 0.92, "cluener2020": 0.78, "weibo-ner": 0.68},
    "pos-en": {"ud-english-ewt": 0.93},
    "pos-zh": {},
    "pos-jieba-zh": {},
    "segmenter-zh": {"peoples-daily-1998": 0.95, "sighan2005-pku": 0.95},
    "parser-bert-en": {"ud-english-ewt": 0.86},
    "parser-bert-zh": {"ud-chinese-gsdsimp": 0.76},
    "parser-shift-reduce-en": {},
    "parser-shift-reduce-zh": {},
    "constituents-en": {"ptb-sample": 0.85, "gum-trees": 0.85},
    "constituents-zh": {},
    "senses-en": {"wsd-unified": 0.71},
    # Each neural model must have a lower perplexity than the trigram, and aims at 20% lower.
    "lm-ngram-zh": {},
    "lm-lstm-zh": {},
    "lm-gpt2-zh": {},
    "lm-bert-zh": {"stories-zh": 25, "lcsts": 25},
    # Attention must also be 3 points above none.
    "translation-gru": {},
    "translation-attention": {},
    "translation-transformer": {"tatoeba-en-zh BLEU zh→en": 27},
    "translation-t5": {},
    "sentence-vectors": {},
    "qa-en": {"squad": 0.85},
    "qa-zh": {"cmrc2018": 0.75},
}
ENTRIES = {entry.key: entry for entry in CATALOG.values()}
OTHER_QUESTIONS = 150  # of a set that the reader was not trained for
T5_PAIRS = 1000  # of 16,714


def measure(key: str, most: int | None, baseline_rows: int | None = None) -> list[Score]:
    """Always of the built-in model, whatever the settings, since the table names that one."""
    for name in (name for name, entry in CATALOG.items() if entry.key == key):
        os.environ.pop(settings.model_variable(name), None)
    match key.split("-"):
        case ["sentiment", model, language]:
            reviews = data.reviews(SENTIMENT[language])
            return scoring.sentiment(model, language, reviews, most, baseline_rows)
        case ["ner", model, language]:
            names = (ENTITIES if model == "bert" else NEWS_ENTITIES)[language]
            return scoring.ner(model, language, data.sentences(names), most)
        case ["pos", *named, language]:
            name, model = TREEBANKS[language][0], "".join(named) or "crf"
            return [scoring.pos(model, language, name, data.treebank_parts(name)["test"], most)]
        case ["segmenter", _]:
            return syntax_scores.words("neural", data.segmented(SEGMENTED), most)
        case ["parser", *named, language]:
            name = TREEBANKS[language][0]
            treebank = Splits(name, [], [], data.treebank_parts(name)["test"])
            return syntax_scores.dependencies("-".join(named), language, [treebank], most)
        case ["constituents", language]:
            return syntax_scores.constituents("bert", language, data.trees(TREES[language]), most)
        case ["senses", _]:
            return scoring.senses("bert", data.sense_tagged(SENSES), most)
        case ["lm", model, language]:
            texts = prose.split(SCORED_PROSE, data.FOUND, PROSE_CHARACTERS)
            return scoring.generation(model, language, texts, most)
        case ["translation", "t5"]:
            rows = sample(french_pairs(), min(most or T5_PAIRS, T5_PAIRS), SEED)
            return [translation_scores.score("t5", "tatoeba-en-fr", rows, "en", "fr")]
        case ["translation", model]:
            parallel = {name: sample(pairs.parts(name)["test"], most, SEED) for name in PARALLEL}
            return translation_scores.scores(model, parallel)
        case ["sentence", "vectors"]:
            return retrieval.scores(most)
        case ["qa", language]:
            own, *others = data.questions(SCORED_QUESTIONS[language])
            fewer = min(most or OTHER_QUESTIONS, OTHER_QUESTIONS)
            score = partial(answer_scores.scores, "bert", language)
            return score([own], most) + score(others, fewer)
        case ["glove", language]:
            return scoring.vectors("glove", language, most)
        case _:
            return scoring.vectors("skip-gram", key[-2:], most)


def french_pairs() -> list[tuple[str, str]]:
    if (folder := sources.locate("tatoeba-en-fr", "prose")) is None:
        raise InputError("not_on_hub", name="tatoeba-en-fr")
    _, *rows = read_grid(files.load(sources.split_files(folder)["test"])).rows
    return [(row.cell(0), row.cell(1)) for row in rows]


def target_of(key: str, score: Score) -> float | None:
    """A data set that is scored in several ways has its target under the metric's name too."""
    return TARGETS[key].get(score.dataset) or TARGETS[key].get(f"{score.dataset} {score.metric}")


def is_missed(score: Score, target: float) -> bool:
    return score.value > target if score.metric == "perplexity" else score.value < target


def table(results: dict[str, list[Score]]) -> str:
    lines = ["| Model | Data | Scored | Metric | Score | Target | Beside it |", "|---" * 7 + "|"]
    for key, scores in results.items():
        for score in scores:
            target = target_of(key, score)
            goal = "" if target is None else f"{target:.2f}{' (missed)' * is_missed(score, target)}"
            cells = [
                ENTRIES[key].name + f" ({key[-2:]})" * (key[-2:] in LANGUAGES),
                f"{score.dataset} ({score.split})",
                f"{score.count:,}",
                score.metric,
                f"{score.value:.3f}",
                goal,
                notes(score),
            ]
            lines.append(f"| {' | '.join(cells)} |")
    return "\n".join(lines)


def recorded_table() -> str:
    """The same table, from the scores that the model folders hold."""
    return table({key: read_scores(SHIPPED / key) for key in TARGETS})


def main(argv: Sequence[str] | None = None) -> None:
    flags = argparse.ArgumentParser("python -m benchmarks.quality", description=__doc__)
    flags.add_argument("--only", nargs="+", choices=list(TARGETS), default=list(TARGETS))
    extent = flags.add_mutually_exclusive_group()
    extent.add_argument("--max-samples", type=positive, metavar="N", help="for a quick look")
    extent.add_argument("--record", action="store_true", help="write scores to the model folders")
    args = flags.parse_args(argv)
    results = {}
    for key in args.only:
        results[key] = measure(key, args.max_samples)
        if args.record and results[key]:
            record_scores(SHIPPED / key, results[key], store.locate(ENTRIES[key]))
    print(table(results))


if __name__ == "__main__":
    exit_on_error(main)
