"""Word senses from a frozen BERT: a mean vector for each sense, and a small network on top."""

import argparse
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import scipy.linalg
import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence
from tqdm import tqdm

from finetune.common import encoder, run
from nlpdemo.data.sense_tags import SenseTagged
from nlpdemo.errors import InputError
from nlpdemo.models import store
from nlpdemo.models.batches import by_length
from nlpdemo.models.folder import Manifest
from nlpdemo.models.tasks import DISAMBIGUATE, FILL_MASK
from nlpdemo.topics.attention.encoder import word_vectors
from nlpdemo.topics.senses import sense_vectors
from nlpdemo.topics.senses.lookup import Lexicon
from nlpdemo.topics.senses.sense_vectors import DIMENSIONS, GlossReader, SenseNetwork
from nlpdemo.topics.senses.wordnet import sense_key

FOLDS = 10
PART = 500  # sentences whose vectors are saved together, for --resume
BATCH_SENSES = 2000
LEARNING_RATE, EPOCHS = 2e-3, 4
SHRINKAGE = 0.5  # of the scatter within senses, towards a sphere


@dataclass
class Questions:
    """Tagged words that have a choice of senses. The last four are (words, senses)."""

    words: Tensor  # their vectors, (words, width)
    right: Tensor
    keys: Tensor  # each sense's number among the keys
    synsets: Tensor  # and among the glosses
    ranks: Tensor

    def __getitem__(self, rows: Any) -> "Questions":
        most = int((self.ranks[rows] > 0).sum(1).max())
        senses = (self.right, self.keys, self.synsets, self.ranks)
        return Questions(self.words[rows], *(x[rows, :most] for x in senses))

    @property
    def answers(self) -> Tensor:
        return self.keys.gather(1, self.right.int().argmax(1, keepdim=True))[:, 0]


def read_words(bert: Any, rows: Sequence[SenseTagged], saved: Path) -> Tensor:
    """BERT's vector for each target. This is the slow part."""
    parts = []
    for at in tqdm(range(0, len(rows), PART), "Reading"):
        if not (file := saved / f"words-{at}.npy").exists():
            texts = [(row.text, row.targets) for row in rows[at : at + PART]]
            np.save(draft := saved / "words.npy", word_vectors(bert, texts))
            draft.replace(file)
        parts.append(np.load(file))
    return torch.from_numpy(np.concatenate(parts))


def ask(
    rows: Sequence[SenseTagged], words: Tensor, keys: dict[str, int], synsets: dict[Any, int]
) -> Questions:
    """The senses are all that the word as typed can have. New keys and synsets are numbered."""
    lexicon, kept, columns = Lexicon("", "en"), [], []

    @cache
    def senses(word: str) -> list[tuple[str, int, int, int]]:
        found = [(sense_key(x, own), rank, own) for x, rank, own in lexicon.entries(word)]
        return [
            (x, keys.setdefault(x, len(keys) + 1), synsets.setdefault(own, len(synsets)), rank)
            for x, rank, own in found
        ]

    for number, target in enumerate(target for row in rows for target in row.targets):
        choices = [(key in target.keys, *rest) for key, *rest in senses(target.text.lower())]
        if len(choices) > 1 and any(right for right, *_ in choices):
            kept.append(number)
            columns.append(torch.tensor(choices))
    if not kept:
        raise InputError("no_ambiguous_words")
    right, *others = pad_sequence(columns, batch_first=True).unbind(-1)
    return Questions(words[kept], right.bool(), *others)


def means(vectors: Tensor, groups: Tensor, size: int) -> tuple[Tensor, Tensor]:
    """Each group's mean, and how many it is of."""
    counts = torch.bincount(groups, minlength=size).float()
    sums = torch.zeros(size, vectors.shape[1]).index_add(0, groups, vectors)
    return sums / counts.clamp(min=1)[:, None], counts


def discriminants(train: Questions, size: int) -> Tensor:
    """LDA: the directions in which a word's senses lie far apart, and one sense's uses close."""

    def scatter(groups: Tensor) -> Tensor:
        apart = train.words - means(train.words, groups, size)[0][groups]
        return (apart.T @ apart).double() / len(apart)

    in_senses, in_words = scatter(train.answers), scatter(train.keys[:, 0])
    sphere = torch.eye(len(in_senses)) * (in_senses.diag().mean() + 1e-6)
    _, directions = scipy.linalg.eigh(in_words, in_senses.lerp(sphere.double(), SHRINKAGE))
    best = torch.from_numpy(directions[:, ::-1][:, :DIMENSIONS].copy()).float()
    return nn.functional.pad(best, (0, DIMENSIONS - best.shape[1]))


def compared(asked: Questions, places: Tensor, known: tuple[Tensor, Tensor]) -> Tensor:
    """Each sense's cosine with the word, and its count of tagged uses: (words, senses, 2)."""
    vectors, counts = nn.functional.normalize(known[0]), known[1]
    cosines = [vectors[own] @ place for own, place in zip(asked.keys, places, strict=True)]
    return torch.stack([torch.stack(cosines), counts[asked.keys]], -1)


def fit(
    train: Questions, validation: Questions, glosses: Tensor, size: int, args: argparse.Namespace
) -> tuple[SenseNetwork, tuple[Tensor, Tensor], dict[str, Any]]:
    network = SenseNetwork(train.words.shape[1])
    network.centre, network.projection = train.words.mean(0), discriminants(train, size)
    places, answers = network.place(train.words), train.answers
    known = means(places, answers, size)

    # A word is compared with the uses in the other folds only, as a new text's would be. The folds
    # are runs of the corpus, since a document keeps to one sense.
    folds = torch.arange(len(places)) * FOLDS // len(places)
    likeness = torch.zeros(*train.keys.shape, 2)
    for own in (folds == fold for fold in folds.unique()):
        found = compared(train[own], places[own], means(places[~own], answers[~own], size))
        likeness[own, : found.shape[1]] = found
    held_out = compared(validation, network.place(validation.words), known)

    def loss(asked: Questions, likeness: Tensor) -> Tensor:
        cosines, counts = likeness[:, : asked.keys.shape[1]].unbind(-1)
        terms = network(asked.words, glosses[asked.synsets], cosines, counts, asked.ranks.clamp(1))
        logits = terms.sum(-1).masked_fill(asked.ranks == 0, -torch.inf).log_softmax(-1)
        return -torch.logsumexp(logits.masked_fill(~asked.right, -torch.inf), -1).mean()

    epochs, order = args.epochs or EPOCHS, torch.randperm(len(places))
    batches = [order[x] for x in by_length((train.ranks > 0).sum(1)[order].tolist(), BATCH_SENSES)]
    few = [*network.uses.parameters(), *network.frequency.parameters()]
    groups: list[Any] = [
        {"params": network.to_gloss.parameters(), "weight_decay": 0.3},
        {"params": few},
    ]
    optimiser = torch.optim.AdamW(groups, weight_decay=0)
    rates = [LEARNING_RATE, 10 * LEARNING_RATE]
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, rates, epochs * len(batches) + 1)
    curve = []
    for epoch in tqdm(range(1, epochs + 1), "Training"):
        network.train()
        for rows in (batches[i] for i in torch.randperm(len(batches))):
            optimiser.zero_grad()
            torch.autograd.backward(loss(train[rows], likeness[rows]) * len(rows) / BATCH_SENSES)
            optimiser.step()
            schedule.step()
        network.eval()
        with torch.no_grad():
            curve.append([epoch, round(float(loss(validation, held_out)), 4)])
    return network, known, {"validation_loss": curve, "curve_unit": "epoch"}


def train(
    rows: list[SenseTagged], held_out: list[SenseTagged], args: argparse.Namespace
) -> Manifest:
    base = encoder.Base(args.language, args.base_model)
    bert = store.model_for(FILL_MASK, base.entry)
    words = read_words(bert, rows + held_out, args.checkpoints)
    count, keys, synsets = sum(len(row.targets) for row in rows), dict[str, int](), dict[Any, int]()
    parts = ask(rows, words[:count], keys, synsets), ask(held_out, words[count:], keys, synsets)
    glosses = torch.from_numpy(np.array([*map(GlossReader(bert).vector, synsets)]))
    network, (vectors, counts), report = fit(*parts, glosses, len(keys) + 1, args)
    seen = {key: row for key, row in keys.items() if counts[row]}
    kept = [0, *seen.values()]
    sense_vectors.save(args.draft, network, list(seen), vectors[kept], counts[kept])
    config = {"base_model": base.name, "senses": len(seen), "dimensions": DIMENSIONS}
    config |= {"revision": base.folder.name} if base.entry.hub_id else {}
    record = run.provenance(args, rows=len(rows), **report)
    return Manifest(DISAMBIGUATE.name, "sense-vectors", args.language, config, record)
