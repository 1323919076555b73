"""Fill the mask: the task on which BERT learnt its language."""

import re
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from scipy.special import softmax

from nlpdemo import limits
from nlpdemo.errors import InputError
from nlpdemo.models import store
from nlpdemo.models.tasks import FILL_MASK
from nlpdemo.text.blocklist import MASK, is_blocked
from nlpdemo.text.normalisation import normalise
from nlpdemo.text.traditional import Script

GAP = re.compile(r"[\[［【]MASK[\]］】]", re.IGNORECASE)
# In BERT's training a text ended in punctuation, so that is all it would put in a final gap.
_FINAL_GAP = re.compile(
    rf"{GAP.pattern}(?=[^\w.!?。！？,，;；:：…\[［【]*?(?:\n|$))", re.IGNORECASE
)
FULL_STOPS = {"en": ".", "zh": "。"}
WINDOW = 126  # BERT mostly learnt on texts of this length, and guesses badly far into longer ones


@dataclass(frozen=True)
class Filling:
    text: str
    probability: float
    blocked: bool = False  # unfit for a classroom, so its text is hidden


@dataclass(frozen=True)
class Fillings:
    candidates: list[Filling]  # for the first gap
    gaps: list[list[Filling]]  # for each, while the others stay empty
    model: str
    trimmed_tokens: int  # too far from the first gap to be read
    context: list[str]  # the text before, between and after the gaps, as it was read


def gap_context(text: str, language: str) -> list[str]:
    """The text between its gaps as BERT reads it, with a full stop after a gap that ends a line."""
    return GAP.split(_FINAL_GAP.sub(rf"\g<0>{FULL_STOPS[language]}", normalise(text).text))


def fill(text: str, top: int, model: store.Source, language: str) -> Fillings:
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
    gaps, script, parts = [], Script(text), [first, *others]
    for place, (before, after) in zip(places, pairwise(parts), strict=True):
        shares = softmax(logits[place - start + 1].astype(float))  # after [CLS]
        best = [token for token in (-shares).argsort().tolist() if token not in special][:top]
        words = (encoder.tokenizer.decode([token]).strip() for token in best)
        gaps.append(
            [
                Filling(MASK, float(share), blocked=True)
                if is_blocked(normalise(word).text.removeprefix("##"), before, after)
                else Filling(script.continuation(word + after, before)[: len(word)], float(share))
                for word, share in zip(words, shares[best], strict=True)
            ]
        )
    context = list(map(script.word, parts))
    return Fillings(gaps[0], gaps, entry.name, max(len(ids) - window, 0), context)
