"""Fill the mask: the task on which BERT learnt its language."""

import re
from dataclasses import dataclass
from itertools import chain, groupby, pairwise
from typing import Any

from scipy.special import softmax

from nlpdemo import limits
from nlpdemo.errors import InputError
from nlpdemo.models import store
from nlpdemo.models.tasks import FILL_MASK
from nlpdemo.text.blocklist import MASK, is_blocked
from nlpdemo.text.normalisation import normalise
from nlpdemo.text.traditional import Script
from nlpdemo.topics.attention.whole_words import SHORTLIST, likeliest_words

GAP = re.compile(r"[\[［【]MASK[\]］】]", re.IGNORECASE)
# In BERT's training a text ended in punctuation, so that is all it would put in a final gap.
_FINAL_GAP = re.compile(
    rf"{GAP.pattern}(?=[^\w.!?。！？,，;；:：…\[［【]*?(?:\n|$))", re.IGNORECASE
)
FULL_STOPS = {"en": ".", "zh": "。"}
WINDOW = 126  # BERT mostly learnt on texts of this length, and guesses badly far into longer ones
WORD_LENGTHS = (
    2,
    3,
)  # tried in one Chinese gap. For a longer word, write a mask for each character


@dataclass(frozen=True)
class Filling:
    text: str
    probability: float
    blocked: bool = False  # unfit for a classroom, so its text is hidden


@dataclass(frozen=True)
class WordGap:
    """One mask, or several side by side, taken as the place of one Chinese word."""

    masks: list[int]  # their numbers among the gaps
    lengths: list[int]  # in characters. BERT is told the length, and cannot choose it
    candidates: list[list[Filling]]  # for each length, with probabilities given that length
    best: Filling | None  # the one with the highest of those probabilities


@dataclass(frozen=True)
class Fillings:
    candidates: list[Filling]  # for the first gap
    gaps: list[list[Filling]]  # for each, while the others stay empty
    model: str
    trimmed_tokens: int  # too far from the first gap to be read
    context: list[str]  # the text before, between and after the gaps, as it was read
    words: list[WordGap]  # if they were asked for, and the text is Chinese


def gap_context(text: str, language: str) -> list[str]:
    """The text between its gaps as BERT reads it, with a full stop after a gap that ends a line."""
    return GAP.split(_FINAL_GAP.sub(rf"\g<0>{FULL_STOPS[language]}", normalise(text).text))


def fill(text: str, top: int, model: store.Source, language: str, words: bool) -> Fillings:
    first, *others = gap_context(text, language)
    if not others:
        raise InputError("no_gap")
    limits.check_count(len(others), limits.GAPS, "too_many_gaps")
    entry = store.find(FILL_MASK, model, language)
    encoder = store.model_for(FILL_MASK, entry)
    window = min(WINDOW, encoder.window)
    mask: Any = encoder.special["mask"]
    ids, places = list(encoder.encode(first.rstrip()).ids), []
    for part in others:
        places.append(len(ids))
        ids += [mask, *encoder.encode(part.rstrip()).ids]
    if places[-1] - places[0] >= window:
        raise InputError("gaps_far_apart", most=window)
    middle = (places[0] + places[-1] + 1) // 2
    start = max(min(middle - window // 2, len(ids) - window), 0)
    (logits,) = encoder.logits([ids[start : start + window]])

    special = {
        token
        for token, added in encoder.tokenizer.get_added_tokens_decoder().items()
        if added.special
    }
    script, parts = Script(text), [first, *others]

    def filling(word: str, share: float, before: str, after: str) -> Filling:
        if is_blocked(normalise(word).text.removeprefix("##"), before, after):
            return Filling(MASK, share, blocked=True)
        return Filling(script.continuation(word + after, before)[: len(word)], share)

    gaps = []
    for place, around in zip(places, pairwise(parts), strict=True):
        shares = softmax(logits[place - start + 1].astype(float))  # after [CLS]
        best = [token for token in (-shares).argsort().tolist() if token not in special][:top]
        named = ((encoder.tokenizer.decode([i]).strip(), float(shares[i])) for i in best)
        gaps.append([filling(*pair, *around) for pair in named])

    def word_gap(run: list[int]) -> WordGap:
        before, after = ids[: places[run[0]]], ids[places[run[-1]] + 1 :]
        around = parts[run[0]], parts[run[-1] + 1]
        by_length = {} if run[1:] else {1: gaps[run[0]][:SHORTLIST]}
        for length in [len(run)] if run[1:] else WORD_LENGTHS:
            found = likeliest_words(encoder, before, after, length)[:top]
            by_length[length] = [filling(*pair, *around) for pair in found]
        best = max(chain(*by_length.values()), key=lambda x: x.probability, default=None)
        return WordGap(run, list(by_length), list(by_length.values()), best)

    whole = list(map(word_gap, _runs(places))) if words and language == "zh" else []
    context = list(map(script.word, parts))
    return Fillings(gaps[0], gaps, entry.name, max(len(ids) - window, 0), context, whole)


def _runs(places: list[int]) -> list[list[int]]:
    """The gaps by their numbers, with those that stand side by side in one list."""
    numbers = range(len(places))
    return [list(run) for _, run in groupby(numbers, key=lambda i: places[i] - i)]
