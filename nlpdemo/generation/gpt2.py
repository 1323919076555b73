"""GPT-2, or any causal model of `transformers`, as a language model."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from tokenizers import decoders

from nlpdemo.generation.protocol import Encoded
from nlpdemo.generation.sampling import Vector
from nlpdemo.models.folder import read_manifest
from nlpdemo.models.transformer import load_transformer
from nlpdemo.text.byte_alphabet import piece_bytes
from nlpdemo.text.patterns import HAN, is_word

LONGEST_CONTEXT = 1024  # a larger model may allow more, but a CPU would take minutes over it


class Gpt2:
    def __init__(self, folder: Path) -> None:
        self.model = load_transformer(folder, "AutoModelForCausalLM", "generation")
        tokenizer, special = self.model.tokenizer, self.model.special
        self.context = min(self.model.positions, LONGEST_CONTEXT)
        if (manifest := read_manifest(folder)) and "base_model" not in manifest.config:
            self.context -= 1  # in training, the last position had no next token to learn from
        self.parameters = int(self.model.network.num_parameters())
        # A BERT tokenizer ends a text with [SEP], so after a prompt that must be left off.
        self.end_token = special["sep"] if special["eos"] is None else special["eos"]
        self.unknown_token = special["unk"] if special["unk"] != self.end_token else None
        framed = tokenizer.encode("a")
        self.opening = framed.ids[: framed.special_tokens_mask.index(0)]
        control = [i for i, token in tokenizer.get_added_tokens_decoder().items() if token.special]
        unnamed = range(tokenizer.get_vocab_size(), self.model.network.config.vocab_size)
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

    @torch.inference_mode()
    def step(self, tokens: Sequence[int], memory: Any = None) -> tuple[Vector, Any]:
        """The memory is the key-value cache, so each token is read only once."""
        output = self._run(tokens, cache=memory, use_cache=True, logits_to_keep=1)
        return output.logits[0, -1].cpu().double().numpy(), output.cache

    @torch.inference_mode()
    def log_probabilities(self, tokens: Sequence[int]) -> list[float]:
        logits = self._run(tokens[:-1], use_cache=False).logits[0].cpu()
        losses = torch.nn.functional.cross_entropy(
            logits, torch.tensor(tokens[1:]), reduction="none"
        )
        return list((-losses).tolist())

    def move_to(self, device: str) -> None:
        self.model.network.to(device)

    def _run(self, tokens: Sequence[int], **options: Any) -> Any:
        network = self.model.network
        return network(torch.tensor([tokens], device=network.device), **options)
