"""Scores a word's senses from its vector in BERT. Training and the app share this network."""

from pathlib import Path
from typing import TYPE_CHECKING, cast

import numpy as np
import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from nlpdemo.errors import InputError
from nlpdemo.models import store
from nlpdemo.models.engines.plain import PlainEngine
from nlpdemo.models.engines.protocol import Array
from nlpdemo.models.folder import WEIGHTS, read_vocabulary, write_vocabulary
from nlpdemo.models.packing import to_levels
from nlpdemo.models.tasks import DISAMBIGUATE, FILL_MASK, WrongTask
from nlpdemo.models.transformer import Transformer
from nlpdemo.text.spans import Span
from nlpdemo.topics.attention.encoder import word_vectors
from nlpdemo.topics.senses.lookup import Lexicon, hypernyms
from nlpdemo.topics.senses.wordnet import CATEGORIES, sense_key
from nlpdemo.topics.vectors.storage import LEVELS, unit

if TYPE_CHECKING:
    from nltk.corpus.reader.wordnet import Synset

TERMS = ("uses", "gloss", "frequency")
RANKS = 8  # a later sense counts as the last of these
DIMENSIONS = 128


class SenseNetwork(nn.Module):
    centre: Tensor  # the mean of all the tagged words' vectors
    projection: Tensor  # onto the directions in which the senses of one word differ most

    def __init__(self, width: int) -> None:
        super().__init__()
        self.register_buffer("centre", torch.zeros(width))
        self.register_buffer("projection", torch.zeros(width, DIMENSIONS))
        self.to_gloss = nn.Sequential(
            nn.Dropout(0.2),
            nn.Linear(width, 2 * DIMENSIONS),
            nn.GELU(),
            nn.Linear(2 * DIMENSIONS, width + len(CATEGORIES)),
        )
        self.uses = nn.Linear(4, 1, bias=False)
        self.frequency = nn.Linear(RANKS + 1, 1, bias=False)

    def place(self, words: Tensor) -> Tensor:
        """Where words lie among the sense vectors: (words, width) to (words, DIMENSIONS)."""
        return nn.functional.normalize((words - self.centre) @ self.projection, dim=-1)

    def forward(
        self, words: Tensor, glosses: Tensor, cosines: Tensor, counts: Tensor, ranks: Tensor
    ) -> Tensor:
        """Each sense's TERMS, (words, senses, 3). The last four inputs are by word and sense."""
        seen, often = (counts > 0).float(), counts.log1p()
        likeness = 10 * cosines * seen
        uses = self.uses(torch.stack([seen, likeness, likeness * often, likeness * cosines], -1))
        gloss = glosses @ self.to_gloss(words - self.centre)[..., None]
        order = nn.functional.one_hot(ranks.clamp(max=RANKS) - 1, RANKS)
        return torch.cat(
            [uses, gloss, self.frequency(torch.cat([order, often[..., None]], -1))], -1
        )


class GlossReader:
    """A synset as a vector, with no run of BERT: the mean of its words' input embeddings."""

    def __init__(self, encoder: Transformer) -> None:
        self.encoder = encoder
        network = cast(PlainEngine, encoder.engine).network
        self.table = network.get_input_embeddings().weight.detach().numpy()
        self.centre = self.table[::16].mean(0)  # a sample is near enough, and quick

    def vector(self, synset: "Synset") -> Array:
        """Its definition, its lemmas and its hypernyms' count alike. Then comes its class."""
        above = hypernyms(synset) + synset.similar_tos()[:1]
        names = (" ".join(x.lemma_names()).replace("_", " ") for x in (synset, *above))
        texts = [synset.definition(), next(names), " ".join(names)]
        pieces = filter(None, (self.encoder.encode(text).ids for text in texts))
        words = unit(np.sum([unit(self.table[ids].mean(0) - self.centre) for ids in pieces], 0))
        category = np.equal(CATEGORIES, synset.lexname())
        return np.concatenate([3 * words, category], dtype=np.float32)


class SenseModel:
    """Its folder has the network, and the mean vector of each sense that was tagged."""

    def __init__(self, folder: Path) -> None:
        if (base := store.base_of(folder)) is None:
            raise WrongTask(DISAMBIGUATE)
        weights = load_file(folder / WEIGHTS)
        self.base, self.vectors, self.counts = base, weights.pop("vectors"), weights.pop("counts")
        self.rows = {key: row for row, key in enumerate(read_vocabulary(folder), 1)}  # 0 is unseen
        self.network = SenseNetwork(len(weights["centre"])).eval()
        self.network.load_state_dict(weights)
        self.parameters = self.vectors.numel() + sum(x.numel() for x in weights.values())

    @torch.inference_mode()
    def evidence(self, lexicon: Lexicon, text: str, at: Span, word: str) -> list[dict[str, float]]:
        """The terms of each sense's logit, less their means over the word's senses."""
        encoder = store.model_for(FILL_MASK, self.base)
        vector = torch.from_numpy(word_vectors(encoder, [(text, [at])]))
        if not vector.any():
            raise InputError("word_not_in_text", word=word)
        with lexicon.lock:
            entries, reader = lexicon.entries(word), GlossReader(encoder)
            glosses = np.array([reader.vector(synset) for *_, synset in entries])
            rows = [self.rows.get(sense_key(lemma, synset), 0) for lemma, _, synset in entries]
        cosines = (
            nn.functional.normalize(self.vectors[rows].float()) @ self.network.place(vector)[0]
        )
        ranks = torch.tensor([rank for _, rank, _ in entries])
        senses = torch.from_numpy(glosses), cosines, self.counts[rows].float(), ranks
        (terms,) = self.network(vector, *(x[None] for x in senses))
        return [dict(zip(TERMS, row, strict=True)) for row in (terms - terms.mean(0)).tolist()]


def save(
    folder: Path, network: SenseNetwork, keys: list[str], vectors: Tensor, counts: Tensor
) -> None:
    """`vectors` and `counts` open with a row of zeros, for a sense that was never tagged."""
    weights = {name: x.half().contiguous() for name, x in network.state_dict().items()}
    directions, _ = to_levels(vectors.numpy(), LEVELS)
    weights |= {"vectors": torch.from_numpy(directions), "counts": counts.int()}
    save_file(weights, folder / WEIGHTS)
    write_vocabulary(folder, keys)
