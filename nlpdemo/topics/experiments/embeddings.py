"""A sequence model's vocabulary and starting weights, for the Train tab and `finetune/` alike."""

from collections import Counter
from collections.abc import Iterable, Sequence

import torch
from sklearn.decomposition import PCA
from torch import Tensor

from nlpdemo.runtime.memory import model_cache
from nlpdemo.text.segmentation import quick_words
from nlpdemo.topics.classification.networks import EMBEDDING_SIZE
from nlpdemo.topics.classification.sequence import SequenceClassifier
from nlpdemo.topics.classification.tokens import PADDING, SPECIAL_TOKENS, sequence_tokens
from nlpdemo.topics.vectors.space import VectorSpace


@model_cache(4)
def starting_vectors(space: VectorSpace) -> dict[str, Tensor]:
    """The vectors of those words that can be a token, cut down to the embedding's size."""
    size = min(EMBEDDING_SIZE, *space.vectors.shape)
    reduced = torch.zeros(len(space.words), EMBEDDING_SIZE)
    reduced[:, :size] = torch.from_numpy(PCA(size, random_state=0).fit_transform(space.vectors))
    reduced *= 0.4 / reduced.std()
    rows = zip(space.words, reduced, strict=True)
    return {word: row for word, row in rows if word in sequence_tokens(quick_words(word))}


def vocabulary(texts: Iterable[Sequence[str]], vectors: dict[str, Tensor], least: int) -> list[str]:
    """Commonest first. A token too rare to learn from nothing is kept if it has a vector."""
    counts = Counter(token for words in texts for token in sequence_tokens(words))
    return SPECIAL_TOKENS + [
        t for t, count in counts.most_common() if count >= least or t in vectors
    ]


@torch.no_grad()
def initialise(model: SequenceClassifier, vectors: dict[str, Tensor], seed: int) -> None:
    """Small random weights from the run's own generator, and a word's vector where it has one."""
    generator = torch.Generator().manual_seed(seed)
    for weights in model.network.parameters():
        bound = weights[0].numel() ** -0.5 if weights.dim() > 1 else 0.0  # by the number of inputs
        weights.uniform_(-bound, bound, generator=generator)
    embedding = model.network.embedding.weight
    embedding[PADDING] = 0
    if known := [token for token in model.terms if token in vectors]:
        embedding[[model.ids[t] for t in known]] = torch.stack([vectors[t] for t in known])
