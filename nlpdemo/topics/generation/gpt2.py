"""GPT-2, or any causal model of `transformers`, as a language model."""

import re
from pathlib import Path

from tokenizers import decoders

from nlpdemo.models.folder import read_manifest
from nlpdemo.text.byte_alphabet import piece_bytes
from nlpdemo.text.patterns import HAN, is_word
from nlpdemo.topics.generation.decoder import Decoder
from nlpdemo.topics.generation.protocol import Encoded

LONGEST_CONTEXT = 1024  # a larger model may allow more, but a CPU would take minutes over it


class Gpt2(Decoder):
    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        tokenizer, special = self.model.tokenizer, self.model.special
        self.context = min(self.model.positions, LONGEST_CONTEXT)
        if (manifest := read_manifest(folder)) and "base_model" not in manifest.config:
            self.context -= 1  # in training, the last position had no next token to learn from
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
