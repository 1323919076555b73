"""The bidirectional LSTM, and the tokens that it reads. Training and the app share both."""

from collections.abc import Container

import regex
import torch
from torch import Tensor, nn

from nlpdemo.text.patterns import WORD
from nlpdemo.text.segmentation import normalise, segment

PADDING, UNKNOWN = 0, 1
SPECIAL_TOKENS = ["[PAD]", "[UNK]"]

# The Treebank's conventions, which SST-2 follows: "don't" is "do n't", so n't is learnt once.
_CLITIC = regex.compile(r"(n't$|(?<=\w)-(?=\w))|'(?=(?:s|re|ve|ll|d|m)$)")


def lstm_tokens(text: str, vocabulary: Container[str] | None = None) -> list[str]:
    """Lower-case words and punctuation. A Chinese word is spelt out first: 好, 吃, 好吃.

    The characters are always there to go by, so a Chinese word that is not known is passed over.
    """
    tokens: list[str] = []
    for match in WORD.finditer(normalise(text)):
        if not match["han"]:
            tokens += filter(None, _CLITIC.split(match[0]))
            continue
        for word in (span.text for span in segment(match[0], hmm=False)):
            known = len(word) > 1 and (vocabulary is None or word in vocabulary)
            tokens += [*word, word] if known else word
    return [token for token in tokens if token != "'"]  # "it 's" must read as "it's" does


def reverse(sequences: Tensor, lengths: Tensor) -> Tensor:
    """Reverse each row's real tokens, and leave its padding at the end."""
    positions = torch.arange(sequences.shape[1], device=sequences.device)
    mirrored = (lengths[:, None] - 1 - positions).clamp(min=0)  # (batch, time)
    return sequences.gather(1, mirrored)


class BiLSTM(nn.Module):
    """Each direction meets the padding only after the last real token, and pooling skips it."""

    def __init__(self, vocabulary_size: int, embedding_size: int, hidden_size: int, classes: int):
        super().__init__()
        self.embedding = nn.Embedding(vocabulary_size, embedding_size, PADDING)
        self.rightward = nn.LSTM(embedding_size, hidden_size, batch_first=True)
        self.leftward = nn.LSTM(embedding_size, hidden_size, batch_first=True)
        self.dropout = nn.Dropout(0.4)
        self.output = nn.Linear(2 * hidden_size, classes)

    def forward(self, input_ids: Tensor, attention_mask: Tensor) -> Tensor:
        backwards = reverse(input_ids, attention_mask.sum(1))
        right, _ = self.rightward(self.dropout(self.embedding(input_ids)))
        left, _ = self.leftward(self.dropout(self.embedding(backwards)))
        states = torch.cat([right, left], dim=2)  # (batch, time, 2 × hidden)
        states = states.masked_fill(attention_mask[:, :, None] == 0, -torch.inf)
        logits: Tensor = self.output(self.dropout(states.amax(dim=1)))  # (batch, classes)
        return logits
