"""GPT-2, or any causal model of `transformers`, as a language model."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, cast

import numpy as np
from scipy.special import log_softmax
from tokenizers import decoders

from nlpdemo.models.engines.plain import PlainEngine
from nlpdemo.models.engines.protocol import Array, Step
from nlpdemo.models.folder import read_manifest
from nlpdemo.models.tasks import (
    GENERATE,
)
from nlpdemo.models.transformer import Transformer, load_transformer
from nlpdemo.text.byte_alphabet import piece_bytes
from nlpdemo.text.patterns import HAN, is_word
from nlpdemo.topics.generation.protocol import Encoded, LanguageModel
from nlpdemo.topics.generation.sampling import Vector

LONGEST_CONTEXT = 1024  # a larger model may allow more, but a CPU would take minutes over it
PART = 128  # tokens


class Gpt2(LanguageModel):
    def __init__(self, folder: Path) -> None:
        self.model = load_transformer(folder, GENERATE)
        tokenizer, special = self.model.tokenizer, self.model.special
        self.context = min(self.model.positions, LONGEST_CONTEXT)
        if (manifest := read_manifest(folder)) and "base_model" not in manifest.config:
            self.context -= 1  # in training, the last position had no next token to learn from
        self.folder, self.parameters = folder, self.model.parameters
        # A BERT tokenizer ends a text with [SEP], so after a prompt that must be left off.
        self.end_token = special["sep"] if special["eos"] is None else special["eos"]
        self.unknown_token = special["unk"] if special["unk"] != self.end_token else None
        framed = tokenizer.encode("a")
        self.opening = framed.ids[: framed.special_tokens_mask.index(0)]
        control = [i for i, token in tokenizer.get_added_tokens_decoder().items() if token.special]
        unnamed = range(tokenizer.get_vocab_size(), self.model.config.vocab_size)
        self.unwritable = [i for i in (*control, *unnamed) if i != self.end_token]

    def encode(self, text: str) -> Encoded:
        encoding = self.model.encode(text)
        return Encoded(self.opening, list(encoding.ids), list(encoding.offsets))

    def token_bytes(self, token: int) -> bytes:
        piece, decoder = self.model.tokenizer.id_to_token(token) or "", self.model.tokenizer.decoder
        if isinstance(decoder, decoders.ByteLevel):
            return piece_bytes(piece)
        if byte := re.fullmatch(r"<0x(\w\w)>", piece):  # SentencePiece's way to spell the unknown
            return bytes.fromhex(byte[1])
        if decoder is None or isinstance(decoder, decoders.WordPiece):
            # The library would put a space before every token, even between Chinese characters.
            spaced = is_word(piece) and piece[0].isalnum() and not HAN.match(piece)
            return f"{' ' * spaced}{piece.removeprefix('##')}".encode()
        return piece.replace("▁", " ").encode()

    def step(self, tokens: Sequence[int], state: Any = None) -> tuple[Vector, Any]:
        """The state is the count of tokens read and their key-value cache."""
        *_, (logits, state) = _read(self.model, tokens, state, every=False)
        return np.asarray(logits[-1], float), state

    def log_probabilities(self, tokens: Sequence[int]) -> list[float]:
        scores: list[float] = []
        for logits, _ in _read(self.model, tokens[:-1], None, every=True):
            wanted = tokens[len(scores) + 1 :][: len(logits)]
            scores += log_softmax(logits, axis=1)[range(len(logits)), wanted].tolist()
        return scores

    def move_to(self, device: str) -> None:
        """ZeroGPU calls this in a fork of the server, and again each time it reuses the fork."""
        if not isinstance(self.model.engine, PlainEngine):
            # In a fork, letting go of the fast engine would wait for ever on threads that are gone.
            self._left_behind = self.model
            self.model = load_transformer(self.folder, GENERATE, True)
        cast(PlainEngine, self.model.engine).network.to(device)


def _read(
    model: Transformer, tokens: Sequence[int], state: Any, every: bool
) -> Iterator[tuple[Array, Any]]:
    """A long text goes in parts, between which others have their turn."""
    read, cache = state or (0, None)
    for start in range(0, len(tokens), PART):
        part = tokens[start : start + PART]
        logits, cache = model.advance(Step(part, cache, read, len(part) if every else 1))
        read += len(part)
        yield logits, (read, cache)
