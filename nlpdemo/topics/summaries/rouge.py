"""ROUGE (Lin 2004), with the tokens of Google's `rouge-score` so that the scores agree."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import regex

from nlpdemo.errors import InputError
from nlpdemo.text.language import check_language, is_chinese
from nlpdemo.text.normalisation import normalise
from nlpdemo.topics.tokenization import pipeline
from nlpdemo.topics.translation.bleu import judged

# The library keeps only a–z and 0–9, so to it any two Chinese texts score 0.
_TOKEN = {"en": regex.compile("[a-z0-9]+"), "zh": regex.compile(r"\p{Han}|[a-z0-9]+")}
LONGEST_UNSTEMMED = 3  # letters


@dataclass(frozen=True)
class Overlap:
    """Of n-grams; or for ROUGE-L, of the tokens of the longest common subsequence."""

    precision: float  # matches / summary_total
    recall: float  # matches / reference_total
    fmeasure: float  # F1, their harmonic mean
    matches: int
    summary_total: int
    reference_total: int
    in_summary: list[int]  # the token at which each match begins
    in_reference: list[int]


@dataclass(frozen=True)
class Rouge:
    score: float  # ROUGE-1's F1, from 0 to 1
    rouge1: Overlap
    rouge2: Overlap
    rougeL: Overlap
    summary_tokens: list[str]
    reference_tokens: list[str]
    language: str


def rouge(summary: str, reference: str, language: str | None = None, stem: bool = False) -> Rouge:
    chinese = is_chinese(reference) or is_chinese(summary)
    language = check_language(language) or ("zh" if chinese else "en")
    written, expected = (tokens_of(text, language, stem) for text in (summary, reference))
    if not expected:
        raise InputError(f"no_rouge_tokens_{language}")
    one, two = (ngram_overlap(written, expected, n) for n in (1, 2))
    longest = _overlap(*common_subsequence(written, expected), len(written), len(expected))
    return Rouge(one.fmeasure, one, two, longest, written, expected, language)


def tokens_of(text: str, language: str, stem: bool = False) -> list[str]:
    """English is taken as it is, as the library takes it. Chinese is normalised first."""
    tokens = _TOKEN[language].findall((normalise(text).text if language == "zh" else text).lower())
    return [
        pipeline.porter()(x, False) if stem and len(x) > LONGEST_UNSTEMMED else x for x in tokens
    ]


def ngram_overlap(summary: Sequence[str], reference: Sequence[str], n: int) -> Overlap:
    """As in BLEU, an n-gram matches only as many times as the other text has it."""
    sides = judged(summary, [reference], n), judged(reference, [summary], n)
    own, theirs = ([i for i, (_, x) in enumerate(side) if x == "match"] for side in sides)
    return _overlap(own, theirs, len(sides[0]), len(sides[1]))


def common_subsequence(a: Sequence[str], b: Sequence[str]) -> tuple[list[int], list[int]]:
    """The most tokens that both have in the same order, with any gaps: their places in each."""
    # longest[i, j] is the answer's length for a[:i] and b[:j].
    longest, others = np.zeros((len(a) + 1, len(b) + 1), np.uint16), np.array(b, object)
    for i, token in enumerate(a):
        ending_here = np.where(others == token, longest[i, :-1] + 1, longest[i, 1:])
        longest[i + 1, 1:] = np.maximum.accumulate(ending_here)
    in_a: list[int] = []
    in_b: list[int] = []
    i, j = len(a), len(b)
    while longest[i, j]:
        if longest[i - 1, j] == longest[i, j]:
            i -= 1
        elif longest[i, j - 1] == longest[i, j]:
            j -= 1
        else:
            in_a.append(i := i - 1)
            in_b.append(j := j - 1)
    return in_a[::-1], in_b[::-1]


def _overlap(
    in_summary: list[int], in_reference: list[int], written: int, expected: int
) -> Overlap:
    matches = len(in_summary)
    precision, recall = matches / max(written, 1), matches / max(expected, 1)
    f1 = 2 * precision * recall / (precision + recall) if matches else 0.0
    return Overlap(precision, recall, f1, matches, written, expected, in_summary, in_reference)
