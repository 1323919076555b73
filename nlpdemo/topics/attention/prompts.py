"""A text as GPT-2 or BERT takes it in for a prediction, and the words for what is predicted."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from nlpdemo import limits
from nlpdemo.errors import InputError, ModelError
from nlpdemo.models import store
from nlpdemo.models.catalog import Entry
from nlpdemo.models.tasks import FILL_MASK, GENERATE
from nlpdemo.text.blocklist import MASK, is_blocked
from nlpdemo.text.byte_alphabet import spell
from nlpdemo.text.normalisation import normalise
from nlpdemo.text.patterns import HAN
from nlpdemo.text.traditional import Script
from nlpdemo.topics.attention.masked_lm import GAP, gap_context
from nlpdemo.topics.attention.reading import ARCHITECTURES

if TYPE_CHECKING:
    from nlpdemo.models.transformer import Transformer


@dataclass(frozen=True)
class Prompt:
    model: "Transformer"
    entry: Entry
    ids: list[int]
    predicting: int  # the position whose prediction the text asks for
    causal: bool
    trimmed_tokens: int  # too far from that position to be read
    cut_at_gap: bool  # GPT-2 was given only what stands before a [MASK]
    name_of: Callable[[int], str]  # a token as the vocabulary has it
    text_of: Callable[[int], str]  # and as it reads in a text, with any space before it
    script: Script

    @property
    def tokens(self) -> list[str]:
        return list(self.script.in_order(map(self.name_of, self.ids)))

    def predicted(self, token: int, position: int) -> str:
        """The name of a token that is predicted there. One that is unfit for a class is hidden."""
        texts = [self.text_of(own) for own in self.ids]
        before = "".join(texts[: position + self.causal])
        after = "" if self.causal else "".join(texts[position + 1 :])
        if is_blocked(normalise(self.text_of(token)).text, before, after):
            return MASK
        return self.script.continuation(self.name_of(token), before)


def read_prompt(text: str, model: str, language: str) -> Prompt:
    """GPT-2 predicts what comes next, and BERT what belongs in a [MASK]."""
    text = limits.check_text(text, limits.MODEL_CHARACTERS)
    is_bert = limits.check_choice("model", model, ARCHITECTURES) == "bert"
    return (_for_bert if is_bert else _for_gpt2)(text, language)


def _for_gpt2(text: str, language: str) -> Prompt:
    from nlpdemo.topics.generation.gpt2 import Gpt2

    entry = store.find(GENERATE, "gpt2", language)
    if not isinstance(decoder := store.model_for(GENERATE, entry), Gpt2):
        raise ModelError("not_written_out", name=entry.name)
    before, *later = GAP.split(normalise(text).text)
    if not (encoded := decoder.encode(before.rstrip(" \t"))).ids:
        raise InputError("nothing_before_gap" if later else "empty_text")
    room = min(limits.ATTENTION_TOKENS, decoder.context) - len(encoded.opening)
    ids = encoded.opening + encoded.ids[-room:]

    def name_of(token: int) -> str:
        name, whole = spell(decoder.token_bytes(token))
        return name if whole else f"0x{name.replace(' ', '')}"  # bytes of a split character

    return Prompt(
        decoder.model,
        entry,
        ids,
        predicting=len(ids) - 1,
        causal=True,
        trimmed_tokens=len(encoded.tokens) - len(ids),
        cut_at_gap=bool(later),
        name_of=name_of,
        text_of=lambda token: decoder.token_bytes(token).decode(errors="ignore"),
        script=Script(text),
    )


def _for_bert(text: str, language: str) -> Prompt:
    entry = store.find(FILL_MASK, "bert", language)
    encoder = store.model_for(FILL_MASK, entry)
    mask: Any = encoder.special["mask"]
    parts = (encoder.encode(part).ids for part in gap_context(text, language))
    ids = [token for part in parts for token in (mask, *part)][1:]
    if not ids:
        raise InputError("empty_text")

    def name_of(token: int) -> str:
        return encoder.tokenizer.id_to_token(token) or ""

    def text_of(token: int) -> str:
        piece = name_of(token)
        joins = piece.startswith("##") or HAN.match(piece)
        return piece.removeprefix("##") if joins else f" {piece}"

    words = [i for i, token in enumerate(ids) if name_of(token).isalnum()]
    asked = ids.index(mask) if mask in ids else max(words, default=0)
    room = min(limits.ATTENTION_TOKENS - 2, encoder.window)
    start = max(min(asked - room // 2, len(ids) - room), 0)
    return Prompt(
        encoder,
        entry,
        encoder.framed(ids[start : start + room]),
        predicting=asked - start + 1,  # after [CLS]
        causal=False,
        trimmed_tokens=max(len(ids) - room, 0),
        cut_at_gap=False,
        name_of=name_of,
        text_of=text_of,
        script=Script(text),
    )
