"""BLEU (Papineni et al. 2002), with sacreBLEU's tokens and smoothing so that the scores agree."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from operator import or_
from typing import TypeVar

from nlpdemo import limits
from nlpdemo.errors import InputError
from nlpdemo.runtime.progress import track
from nlpdemo.text.language import check_language
from nlpdemo.text.patterns import HAN

ORDERS = (1, 2, 3, 4)
Ngram = tuple[str, ...]
Token = TypeVar("Token", str, int)


@dataclass(frozen=True)
class Bleu:
    score: float  # from 0 to 100
    matches: list[int]  # of the hypotheses' 1-grams to 4-grams, how many the references have
    totals: list[int]
    precisions: list[float]  # from 0 to 1, after smoothing
    precision: float  # their geometric mean
    brevity_penalty: float
    hypothesis_length: int
    reference_length: int
    tokenizer: str  # sacreBLEU's name for it: "13a", or "zh" for a token a character


def tokens_of(text: str, tokenizer: str) -> list[str]:
    from sacrebleu.tokenizers.tokenizer_13a import Tokenizer13a
    from sacrebleu.tokenizers.tokenizer_re import TokenizerRegexp
    from sacrebleu.tokenizers.tokenizer_zh import TokenizerZh

    kind = TokenizerZh if tokenizer == "zh" else Tokenizer13a
    tokens: list[str] = kind()(text.rstrip()).split()
    for cached in (kind, TokenizerRegexp):  # or they would keep visitors' texts
        cached.__call__.cache_clear()
    return tokens


def ngrams(tokens: Sequence[Token], n: int) -> list[tuple[Token, ...]]:
    return [tuple(tokens[i : i + n]) for i in range(len(tokens) - n + 1)]


def judged(
    hypothesis: Sequence[str], references: Sequence[Sequence[str]], n: int
) -> list[tuple[Ngram, str]]:
    """Each n-gram is a "match", a "miss", or "clipped": no reference has it that many times."""
    allowed = reduce(or_, (Counter(ngrams(reference, n)) for reference in references))
    used, verdicts = Counter[Ngram](), []
    for ngram in ngrams(hypothesis, n):
        used[ngram] += 1
        found = "clipped" if allowed[ngram] else "miss"
        verdicts.append((ngram, "match" if used[ngram] <= allowed[ngram] else found))
    return verdicts


def corpus_bleu(
    hypotheses: Sequence[str], references: Sequence[Sequence[str]], tokenizer: str
) -> Bleu:
    """`references` has those of each hypothesis. Counts are added up before any is divided."""
    matches, totals, written, expected = [0] * len(ORDERS), [0] * len(ORDERS), 0, 0
    for hypothesis, own in track(list(zip(hypotheses, references, strict=True)), "reading"):
        tokens, *others = (tokens_of(text, tokenizer) for text in (hypothesis, *own))
        written += len(tokens)
        expected += min((abs(len(x) - len(tokens)), len(x)) for x in others)[1]  # the closest
        for n in ORDERS:
            verdicts = [verdict for _, verdict in judged(tokens, others, n)]
            matches[n - 1] += verdicts.count("match")
            totals[n - 1] += len(verdicts)
    precisions = _smoothed(matches, totals)
    penalty = 1.0 if written >= expected else math.exp(1 - expected / written) if written else 0.0
    mean = math.prod(precisions) ** (1 / len(ORDERS))
    counts = matches, totals, precisions, mean, penalty, written, expected
    return Bleu(100 * mean * penalty, *counts, tokenizer)


def bleu(hypotheses: object, references: object, language: str | None) -> Bleu:
    """As sacreBLEU has them, several `references` are several lists as long as `hypotheses`."""
    written = _texts("hypotheses", hypotheses)
    nested = isinstance(references, list | tuple) and not any(
        isinstance(x, str) for x in references
    )
    lists = [_texts("references", x) for x in (references if nested else [references])]  # type: ignore[attr-defined]
    if not written or not lists or any(len(own) != len(written) for own in lists):
        counts = [str(len(own)) for own in lists] or 0
        raise InputError("reference_count", hypotheses=len(written), references=counts)
    everything = "".join(text for own in lists for text in own)
    limits.check_text("".join(written) + everything, limits.CORPUS_CHARACTERS, allow_blank=True)
    if limits.is_blank(everything):
        raise InputError("no_reference")
    tokenizer = tokenizer_for(everything, language)
    return corpus_bleu(written, list(zip(*lists, strict=True)), tokenizer)


def tokenizer_for(references: str, language: str | None = None) -> str:
    """Chinese has no spaces, so without a tokenizer of its own a sentence would be one token."""
    is_chinese = len(HAN.findall(references)) > len(references) / 5
    return "zh" if (check_language(language) or ("zh" if is_chinese else "")) == "zh" else "13a"


def _smoothed(matches: Sequence[int], totals: Sequence[int]) -> list[float]:
    """One precision of 0 would make the score 0. So it counts as half a match, the next as ¼."""
    precisions, stand_in = [], 1.0 if any(matches) else 0.0
    for matched, total in zip(matches, totals, strict=True):
        stand_in /= 1 if matched else 2
        precisions.append((matched or stand_in) / total if total else 0.0)
    return precisions


def _texts(name: str, value: object) -> list[str]:
    return [value] if isinstance(value, str) else limits.check_strings(name, value)
