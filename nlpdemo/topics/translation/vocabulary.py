"""A translator's tokens, and the directions that it can be asked for."""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from nlpdemo.text.spans import Span

END = "</s>"
Direction = tuple[str, str]  # the source's language, and the target's


@dataclass(frozen=True)
class Vocabulary:
    tokenizer: Any  # of `transformers`
    start: int  # the token that the decoder reads first
    instructions: dict[Direction, str]  # what goes before a sentence to ask for each direction
    blanks: Sequence[int]  # the padding, and any spare rows of the network's table of tokens

    @property
    def end(self) -> int:
        return int(self.tokenizer.eos_token_id)

    @property
    def unknown(self) -> int:
        return int(self.tokenizer.unk_token_id)

    def instruction(self, direction: Direction) -> list[int]:
        return self.instruction_ids(self.instructions[direction])

    def instruction_ids(self, instruction: str) -> list[int]:
        words = instruction.strip()
        return list(self.tokenizer.encode(words, add_special_tokens=False)) if words else []

    def encode(self, sentence: str) -> tuple[list[int], list[Span]]:
        """Its tokens, and where each is in it. A typed "</s>" is only text."""
        if self.tokenizer.is_fast:
            found = self.tokenizer.backend_tokenizer.encode(sentence, add_special_tokens=False)
            ids, edges = found.ids, found.offsets
        else:  # Marian's is SentencePiece, with a table of ids of its own
            pieces = self.tokenizer.spm_source.encode_as_pieces(sentence)
            ids = [self.tokenizer.encoder.get(x, self.unknown) for x in pieces]
            edges = list(_places(pieces, sentence))
        spans = (Span(sentence[a:b].lstrip(), a, b) for a, b in edges)
        return ids, [Span(x.text, x.end - len(x.text), x.end) for x in spans]

    def piece(self, token: int) -> str:
        """With a space before it, if it begins a word."""
        return str(self.tokenizer.convert_ids_to_tokens(token)).replace("▁", " ")


def _places(pieces: list[str], sentence: str) -> Iterator[tuple[int, int]]:
    """SentencePiece's pieces spell the sentence in NFKC, where "，" is "," and "…" is "..."."""
    spelt = (unicodedata.normalize("NFKC", x).strip() for x in sentence)
    origins = [i for i, letters in enumerate(spelt) for _ in letters]
    done = 0
    for piece in pieces:
        own = origins[done : (done := done + len(piece.replace("▁", "")))]
        start = own[0] if own else min(origins[done : done + 1], default=len(sentence))
        yield start, own[-1] + 1 if own else start
