"""BERT made to write from left to right. Training and the app share this network.

BERT learnt to fill in a [MASK] from the text on both sides. Here each next token is a [MASK] that
sees only the text before it, and the text sees no [MASK], so its keys and values can be cached.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn
from transformers import BertForMaskedLM, DynamicCache
from transformers.utils.generic import ModelOutput

# What stands for the tokens that the Chinese BERT lacks. A text's boundary is a [SEP].
STAND_INS = {"<unk>": "[UNK]", "<|endoftext|>": "[SEP]", " ": "[unused1]"} | dict(
    zip("“”‘’…—", "「」『』⋯─", strict=True)
)


@dataclass
class Prediction(ModelOutput):
    loss: Tensor | None = None
    logits: Tensor | None = None  # (batch, kept, vocabulary)
    cache: Any = None


class CausalBert(BertForMaskedLM):
    rows: Tensor  # for each token of our own vocabulary, its id in BERT's
    cls_id: int
    mask_id: int

    @classmethod
    def can_generate(cls) -> bool:
        return True

    def use_vocabulary(self, tokens: Sequence[str], bert_ids: dict[str, int]) -> None:
        """It reads and writes single characters, which are a part of BERT's own vocabulary."""
        rows = [bert_id(token, bert_ids) for token in tokens]
        self.register_buffer("rows", torch.tensor(rows), persistent=False)
        self.cls_id, self.mask_id = bert_ids["[CLS]"], bert_ids["[MASK]"]

    def forward(
        self,
        input_ids: Tensor,
        labels: Tensor | None = None,
        cache: Any = None,
        use_cache: bool = False,
        logits_to_keep: int = 0,
        **_: Any,
    ) -> Prediction:
        """Scores the token after each of the last `logits_to_keep` tokens, or after every one."""
        kept = logits_to_keep or input_ids.shape[1]
        text = self.rows[input_ids]
        if cache is None:
            text = nn.functional.pad(text, (1, 0), value=self.cls_id)
            cache = DynamicCache() if use_cache else None
        read, new = cache.get_seq_length() if use_cache else 0, text.shape[1]
        ids = nn.functional.pad(text, (0, kept), value=self.mask_id)  # (batch, new + kept)
        places, visible = (x.to(ids.device) for x in layout(read, new, kept))
        x = self.bert.embeddings(ids, position_ids=places[None])
        hidden = torch.where(visible, 0.0, -torch.inf)[None, None]
        x = self.bert.encoder(x, hidden, cache=cache).last_hidden_state[:, new:]
        if use_cache:
            cache.crop(-kept)
        head = self.cls.predictions
        weights, bias = head.decoder.weight[self.rows], head.bias[self.rows]
        logits = nn.functional.linear(head.transform(x), weights, bias)
        if labels is None:
            return Prediction(logits=logits, cache=cache)
        return Prediction(nn.functional.cross_entropy(logits.flatten(0, 1), labels.flatten()))


def bert_id(token: str, bert_ids: dict[str, int]) -> int | None:
    return bert_ids.get(STAND_INS.get(token, token))


def layout(read: int, new: int, kept: int) -> tuple[Tensor, Tensor]:
    """The positions of `new` tokens and then `kept` masks, and which tokens each of them sees.

    A mask stands where the token that it predicts will stand. It sees the text before, and itself.
    """
    text = torch.arange(read + new)
    masks = text[-kept:] + 1
    last_seen = torch.cat([text[read:], masks - 1])
    itself = torch.cat([torch.zeros(new, kept), torch.eye(kept)]).bool()
    visible = torch.cat([text <= last_seen[:, None], itself], dim=1)  # (new + kept, all)
    return torch.cat([text[read:], masks]), visible
