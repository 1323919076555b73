"""The loop that writes text: score, filter, draw, append, and again."""

import codecs
import secrets
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from nlpdemo import limits
from nlpdemo.errors import InputError
from nlpdemo.runtime.progress import track
from nlpdemo.text.blocklist import MASK
from nlpdemo.text.byte_alphabet import spell
from nlpdemo.text.normalisation import normalise
from nlpdemo.text.patterns import is_word
from nlpdemo.text.traditional import Script
from nlpdemo.topics.generation.blocking import blocked_tokens
from nlpdemo.topics.generation.protocol import LanguageModel
from nlpdemo.topics.generation.sampling import (
    Sampling,
    Vector,
    filtered,
    penalise_repeats,
    ranking,
    softmax,
)

LARGEST_SEED = 2**32 - 1
RECENT = 64  # tokens that the frequency penalty counts. With no end, it would use up "the" and 的


@dataclass(frozen=True)
class Tokenized:
    """A prompt that a chat template has laid out and fitted. It is read exactly as it is."""

    tokens: tuple[int, ...]
    message: str  # as it was typed. The reply follows its Simplified or Traditional characters


@dataclass(frozen=True)
class Generation:
    text: str  # the continuation alone
    ids: tuple[int, ...]
    pieces: tuple[str, ...]  # what each token added to the text: nothing, in mid-character
    tokens: int
    seed: int  # pass it again to get the same text
    prompt_tokens: int
    trimmed_tokens: int  # cut from the start of the prompt, to leave room for the continuation
    ended: bool = False  # the end-of-text token came
    stuck: bool = False  # no token was possible, as can happen to an unsmoothed n-gram


@dataclass(frozen=True)
class Candidate:
    text: str  # in hex if the token is only part of a character
    probability: float  # the model's own
    after_filters: float
    id: int
    is_text: bool  # False for part of a character, and for a special token
    blocked: bool = False  # unfit for a classroom: its text is hidden, and it is never drawn


@dataclass(frozen=True)
class NextTokens:
    candidates: list[Candidate]
    survivors: int  # how many tokens of the vocabulary the filters keep
    vocabulary: int
    trimmed_tokens: int


def new_seed() -> int:
    return secrets.randbelow(100_000)  # short enough to read out to a class


def check_seed(seed: int | None) -> int:
    return limits.check_integer("seed", new_seed() if seed is None else seed, 0, LARGEST_SEED)


def stream(
    model: LanguageModel,
    prompt: str | Tokenized,
    new_tokens: int,
    sampling: Sampling,
    seed: int | None,
    begun: Sequence[int] = (),
) -> Iterator[Generation]:
    """The continuation so far, after each token. It only ever holds whole characters.

    `begun` are tokens that it must open with, and that count among the new ones.
    """
    new_tokens = limits.check_integer("max_new_tokens", new_tokens, 1, limits.NEW_TOKENS)
    seed = check_seed(seed)
    random = np.random.default_rng(seed)  # this call's own, so nobody else can advance it
    decoder = codecs.getincrementaldecoder("utf-8")(errors="ignore")

    history, trimmed = fit_prompt(model, prompt, new_tokens)
    result = Generation("", (), (), 0, seed, len(history) + trimmed, trimmed)
    script, written = _script(prompt), list[str]()
    read, state = 0, None  # how much of the history is in the model's state
    for position in track(range(max(new_tokens, len(begun))), "writing"):
        if position < len(begun):
            token = begun[position]
        else:
            if (start := _window_start(model, len(history))) == _window_start(model, read) and read:
                logits, state = model.step(history[read:], state)
            else:
                logits, state = model.step(history[start:])
            read = len(history)
            blocked = blocked_tokens(model, history, len(logits))
            chances = _chances(model, logits, _said(prompt, history), sampling, blocked)
            if not chances.any():
                yield replace(result, stuck=True)
                return
            possible = np.flatnonzero(chances > 0)
            token = int(random.choice(possible, p=chances[possible]))
        if token == model.end_token:
            yield replace(result, ended=True)
            return
        history.append(token)
        written.append(decoder.decode(model.token_bytes(token)))
        text = script.continuation("".join(written))
        characters = iter(text)
        result = replace(
            result,
            text=text,
            ids=(*result.ids, token),
            pieces=tuple("".join(islice(characters, len(piece))) for piece in written),
            tokens=position + 1,
        )
        yield result


def next_tokens(
    model: LanguageModel,
    prompt: str | Tokenized,
    top: int,
    sampling: Sampling,
    room: int = 0,
    begun: Sequence[int] = (),
    also: Sequence[int] = (),
) -> NextTokens:
    """The model's likeliest tokens, and those in `also` whatever their rank.

    `room` trims the prompt as `stream` would for that many new tokens.
    """
    history, trimmed = fit_prompt(model, prompt, room)
    history += begun
    logits, _ = model.step(history[_window_start(model, len(history)) :])
    if not np.isfinite(logits).any():
        raise InputError("unseen_context")
    blocked, script, candidates = blocked_tokens(model, history, len(logits)), _script(prompt), []
    before = softmax(logits)
    after = _chances(model, logits, _said(prompt, history), sampling, blocked)
    so_far = b"".join(map(model.token_bytes, history[-8:])).decode(errors="ignore")
    for token in dict.fromkeys([*map(int, ranking(before, top)), *also]):
        text, whole = spell(model.token_bytes(token))
        text = MASK if token in blocked else script.continuation(text, after=so_far)
        is_text = whole and token not in (model.end_token, *model.unwritable, *blocked)
        shares = float(before[token]), float(after[token])
        candidates.append(Candidate(text, *shares, token, is_text, token in blocked))
    return NextTokens(candidates, int(np.count_nonzero(after)), len(after), trimmed)


def fit_prompt(
    model: LanguageModel, prompt: str | Tokenized, new_tokens: int
) -> tuple[list[int], int]:
    """The end of the prompt, and how many tokens were cut. It may always have half the context."""
    if isinstance(prompt, Tokenized):
        return list(prompt.tokens), 0
    # A space belongs to the token after it, so a model has hardly ever seen one stand alone.
    tokens = model.encode(normalise(prompt).text.rstrip(" \t")).tokens
    room = max(model.context - new_tokens, model.context // 2)
    if not tokens:
        raise InputError("empty_text")
    return tokens[-room:], max(len(tokens) - room, 0)


def _script(prompt: str | Tokenized) -> Script:
    return Script(prompt.message if isinstance(prompt, Tokenized) else prompt)


def _said(prompt: str | Tokenized, history: list[int]) -> list[int]:
    """What counts as said already. A reply is free to repeat the words of its question."""
    return history[len(prompt.tokens) :] if isinstance(prompt, Tokenized) else history


def _window_start(model: LanguageModel, length: int) -> int:
    """When a small model's context is full, the older half of it is forgotten."""
    half = model.context // 2
    return max(-((model.context - length) // half) * half, 0)


def _chances(
    model: LanguageModel, logits: Vector, history: list[int], sampling: Sampling, blocked: list[int]
) -> Vector:
    """Punctuation is never penalised, or sentences would run on."""
    recent = history[-RECENT:] if sampling.frequency_penalty else []
    said = [x for x in recent if is_word(model.token_bytes(x).decode(errors="ignore"))]
    allowed = penalise_repeats(logits, said, sampling.frequency_penalty)
    allowed[model.unwritable + blocked] = -np.inf
    return filtered(allowed, history, sampling)
