"""The loop that writes text: score, filter, draw, append, and again."""

import codecs
import secrets
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from nlpdemo import limits
from nlpdemo.errors import InputError
from nlpdemo.generation.protocol import LanguageModel
from nlpdemo.generation.sampling import Sampling, filtered, ranking, softmax
from nlpdemo.models import store
from nlpdemo.models.catalog import Entry
from nlpdemo.progress import track
from nlpdemo.text.byte_alphabet import spell
from nlpdemo.text.language import check_language, detect

MODELS = ("gpt2",)
LARGEST_SEED = 2**32 - 1


@dataclass(frozen=True)
class Generation:
    text: str  # the continuation alone
    tokens: int
    seed: int  # pass it again to get the same text
    prompt_tokens: int
    trimmed_tokens: int  # cut from the start of the prompt, to leave room for the continuation
    ended: bool = False  # the model chose its end-of-text token


@dataclass(frozen=True)
class Candidate:
    text: str  # in hex if the token is only part of a character
    probability: float  # the model's own
    after_filters: float
    id: int
    is_text: bool  # False for part of a character, and for the end-of-text token


@dataclass(frozen=True)
class NextTokens:
    candidates: list[Candidate]
    survivors: int  # how many tokens of the vocabulary the filters keep
    vocabulary: int
    trimmed_tokens: int


def load_language_model(folder: Path) -> LanguageModel:
    from nlpdemo.generation.gpt2 import Gpt2

    return Gpt2(folder)


def find(prompt: str, model: store.Source, language: str | None) -> Entry:
    language = check_language(language) or detect(prompt) or "en"
    if model in MODELS and language != "en":
        raise InputError("english_model")
    return store.choose(model, MODELS, f"{model}-en", language)


def model_for(prompt: str, model: store.Source, language: str | None) -> LanguageModel:
    return store.load(find(prompt, model, language), load_language_model)


def new_seed() -> int:
    return secrets.randbelow(100_000)  # short enough to read out to a class


def stream(
    model: LanguageModel, prompt: str, new_tokens: int, sampling: Sampling, seed: int | None
) -> Iterator[Generation]:
    """The continuation so far, after each token. It only ever holds whole characters."""
    most = min(limits.NEW_TOKENS, model.context - 1)
    new_tokens = limits.check_integer("max_new_tokens", new_tokens, 1, most)
    seed = new_seed() if seed is None else seed
    seed = limits.check_integer("seed", seed, 0, LARGEST_SEED)
    random = np.random.default_rng(seed)  # this call's own, so nobody else can advance it
    decoder = codecs.getincrementaldecoder("utf-8")(errors="ignore")

    history, trimmed = _fit(model.encode(prompt), model.context - new_tokens)
    result = Generation("", 0, seed, len(history) + trimmed, trimmed)
    unread, memory = list(history), None
    for _ in track(range(new_tokens), "writing"):
        logits, memory = model.step(unread, memory)
        token = int(random.choice(len(logits), p=filtered(logits, history, sampling)))
        if token == model.end_token:
            yield replace(result, ended=True)
            return
        history.append(token)
        unread = [token]
        text = result.text + decoder.decode(model.token_bytes(token))
        result = replace(result, text=text, tokens=result.tokens + 1)
        yield result


def next_tokens(
    model: LanguageModel, prompt: str, top: int, sampling: Sampling, room: int = 0
) -> NextTokens:
    """The model's likeliest tokens. `room` trims the prompt as `stream` would for that many."""
    history, trimmed = _fit(model.encode(prompt), model.context - room)
    logits, _ = model.step(history)
    before, after = softmax(logits), filtered(logits, history, sampling)
    candidates = []
    for token in map(int, ranking(before)[:top]):
        text, whole = spell(model.token_bytes(token))
        is_text = whole and token != model.end_token
        candidates.append(
            Candidate(text, float(before[token]), float(after[token]), token, is_text)
        )
    return NextTokens(candidates, int(np.count_nonzero(after)), len(after), trimmed)


def _fit(tokens: list[int], room: int) -> tuple[list[int], int]:
    return tokens[-room:], max(len(tokens) - room, 0)
