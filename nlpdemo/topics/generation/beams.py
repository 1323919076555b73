"""Beam search: keep the few likeliest texts at each step, where greedy decoding keeps one."""

import copy
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import log_softmax

from nlpdemo import limits
from nlpdemo.errors import InputError
from nlpdemo.runtime.progress import track
from nlpdemo.text.byte_alphabet import spell
from nlpdemo.text.traditional import Script
from nlpdemo.topics.generation.blocking import blocked_tokens
from nlpdemo.topics.generation.decoding import fit_prompt
from nlpdemo.topics.generation.protocol import LanguageModel

WIDEST, DEEPEST = 5, 12


@dataclass(frozen=True)
class Beam:
    ids: tuple[int, ...] = ()
    text: str = ""
    piece: str = ""  # its last token; in hex if that is part of a character
    log_probability: float = 0.0  # of all its tokens together
    parent: int = 0  # its place in the step before
    ended: bool = False


def search(model: LanguageModel, prompt: str, width: int, depth: int) -> list[list[Beam]]:
    """Each step's beams, the likeliest first. One that has ended stays in the race as it is."""
    width = limits.check_integer("width", width, 1, WIDEST)
    depth = limits.check_integer("depth", depth, 1, DEEPEST)
    history, _ = fit_prompt(model, prompt, depth)
    steps, script = list[list[Beam]](), Script(prompt)
    beams, memories = [Beam()], list[Any]([None])
    for _ in track(range(depth), "writing"):
        longer: list[Beam] = []
        for place, beam in enumerate(beams):
            if beam.ended:
                longer.append(Beam(beam.ids, beam.text, "", beam.log_probability, place, True))
                continue
            # A copy, as a model may write into its state, which sister beams share.
            logits, memories[place] = model.step(
                beam.ids[-1:] or history, copy.deepcopy(memories[place])
            )
            if np.isfinite(logits).any():
                scores = log_softmax(logits)
                blocked = blocked_tokens(model, [*history, *beam.ids], len(scores))
                scores[model.unwritable + blocked] = -np.inf
                best = [int(t) for t in np.argsort(-scores)[:width] if np.isfinite(scores[t])]
                longer += [_extend(model, beam, place, x, scores[x], script) for x in best]
        if not longer:
            raise InputError("unseen_context")
        beams = sorted(longer, key=lambda beam: -beam.log_probability)[:width]
        memories = [memories[beam.parent] for beam in beams]
        steps.append(beams)
        if all(beam.ended for beam in beams):
            break
    return steps


def winning_places(steps: list[list[Beam]]) -> list[int]:
    """Where the best text stood at each step."""
    places = [0]
    for beams in reversed(steps[1:]):
        places.insert(0, beams[places[0]].parent)
    return places


def _extend(
    model: LanguageModel, beam: Beam, place: int, token: int, score: float, script: Script
) -> Beam:
    ids, ended = (*beam.ids, token), token == model.end_token
    text = beam.text if ended else b"".join(map(model.token_bytes, ids)).decode(errors="ignore")
    piece, _ = spell(model.token_bytes(token))
    text = script.continuation(text)
    piece = text[-len(piece) :] if script.is_traditional and piece.isalpha() else piece
    return Beam(ids, text, piece, beam.log_probability + float(score), place, ended)
