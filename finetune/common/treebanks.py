"""The rows that a tagger or a dependency parser learns from, out of all its treebanks."""

import argparse
from collections.abc import Sequence
from dataclasses import replace

from finetune.common.splits import Splits, sample
from nlpdemo.data.examples import Sentence

MOST_READINGS = 3  # of a treebank that is far smaller than another, in one epoch

# The Chinese GSD treebank calls these adverbs conjunctions, and these conjunctions prepositions.
# No grammar of Chinese does, so a student should not be told that.
_GSD = "ud-chinese-gsdsimp"
_ADVERBS = "也 都 还 就 才 又 却 亦 便".split()
_CONJUNCTIONS = "因为 虽然 如果 尽管 即使 只要 若".split()


def training_rows(sets: Sequence[Splits[Sentence]], args: argparse.Namespace) -> list[Sentence]:
    largest, rows = max(len(splits.train) for splits in sets), []
    for splits in sets:
        own = list(map(relabelled, splits.train)) if splits.name == _GSD else splits.train
        rows += own * min(max(largest // (4 * len(own) or 1), 1), MOST_READINGS)
    return sample(rows, args.max_samples, args.seed)


def relabelled(row: Sentence) -> Sentence:
    tags, relations = list(row.tags), list(row.relations)
    for i, (word, head) in enumerate(zip(row.words, row.heads, strict=True)):
        if word in _ADVERBS and relations[i] == "mark":
            tags[i], relations[i] = "ADV/RB", "advmod"
        of_a_clause = bool(head and row.tags[head - 1].startswith(("VERB", "ADJ")))
        if word in _CONJUNCTIONS and relations[i] == "case" and of_a_clause:
            tags[i], relations[i] = "SCONJ/RB", "mark"
        if tags[i] == "ADP/IN" and head and head <= i:  # 里 or 以后, which follows its noun
            tags[i] = "ADP/LC"
    return replace(row, tags=tuple(tags), relations=tuple(relations))
