"""How the segmenter and both parsers learn. The encoder reads each sentence only once."""

import argparse
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy
from torch.nn.utils.rnn import pad_sequence
from tqdm import trange

from finetune.common import data, encoder, flags, run, training
from finetune.common.splits import Splits, sample
from finetune.common.training import IGNORED, Schedule
from finetune.methods.lexicons import Lexicons
from finetune.methods.syntax_rows import as_the_app_reads, units_of
from nlpdemo.data.examples import Sentence
from nlpdemo.errors import InputError
from nlpdemo.models import store
from nlpdemo.models.folder import WEIGHTS, Manifest, read_manifest
from nlpdemo.models.rounding import load_rounded, save_rounded
from nlpdemo.models.tasks import SEGMENT, Task
from nlpdemo.sequence import bmes
from nlpdemo.sequence.frozen_encoder import FrozenEncoder, Loader
from nlpdemo.sequence.networks import Segmenter, clues, unit_inputs, word_inputs
from nlpdemo.topics.parsing.networks import PairNetwork, SpanNetwork

LEARNING_RATE = 2e-3
BATCH_UNITS = 700
FEWEST_STEPS = 600  # a small treebank is read more times, to reach about this many
VALIDATION_ROWS = 800
TEMPERATURES = [tenths / 10 for tenths in range(10, 41)]

Pair = tuple[int, int, str]  # two places in a sentence, and their label


@dataclass(frozen=True)
class Example:
    states: Tensor
    clues: Tensor
    cuts: list[int]  # each unit's B, M, E or S
    words: list[range]  # each word's units
    tags: list[int] = field(default_factory=list)
    pairs: list[tuple[int, int, int]] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.states)


def add_flags(parser: argparse.ArgumentParser, parses: bool = True) -> None:
    flags.add_trainer_flags(parser)
    add = parser.add_argument_group("network").add_argument
    add("--base-model", metavar="ID_OR_DIR", help="default: the language's BERT")
    add(
        "--read-layers",
        type=flags.positive,
        nargs="+",
        metavar="N",
        help="of the base; default: those a third, a half and two thirds of the way up",
    )
    add("--width", type=flags.positive, default=384, metavar="N", help="of its vectors")
    if parses:
        add("--depth", type=flags.positive, default=2, metavar="N", help="BiLSTMs over the words")
    add("--segmenter", type=Path, metavar="DIR", help="start from this model of finetune.segmenter")


def validation_rows(sets: Sequence[Splits[Sentence]], args: argparse.Namespace) -> list[Sentence]:
    most = min(args.max_samples or VALIDATION_ROWS, VALIDATION_ROWS)
    return [row for splits in data.scorable(sets) for row in sample(splits.validation, most, 0)]


def collate(items: list[list[Example]]) -> dict[str, Any]:
    batch = [example for item in items for example in item]
    inputs = {
        "units": unit_inputs([x.states for x in batch], [x.clues for x in batch]),
        "labels": _padded([x.cuts for x in batch]),
    }
    if batch[0].tags:
        pairs = [(row, *pair) for row, x in enumerate(batch) for pair in x.pairs]
        inputs |= {
            "words": word_inputs([x.words for x in batch]),
            "tags": _padded([x.tags for x in batch]),
            "pairs": torch.tensor(pairs, dtype=torch.long).reshape(-1, 4),
        }
    return inputs


def _padded(rows: Sequence[Sequence[int]]) -> Tensor:
    return pad_sequence([torch.tensor([IGNORED, *row, IGNORED]) for row in rows], True, IGNORED)


class Losses(nn.Module):
    """The words that a parser reads here are the treebank's own, and not its segmenter's."""

    def __init__(self, network: Segmenter | PairNetwork) -> None:
        super().__init__()
        self.network = network

    def forward(
        self, units: Any, labels: Tensor, words: Any = None, tags: Any = None, pairs: Any = None
    ) -> dict[str, Tensor]:
        network, segmenter = self.network, segmenter_of(self.network)
        vectors = segmenter(*units)
        loss = cross_entropy(segmenter.bmes(vectors).flatten(0, 1), labels.flatten())
        if isinstance(network, PairNetwork):
            vectors, sizes = network(vectors, *words), words[1] - 2
            loss += cross_entropy(network.tags(vectors).flatten(0, 1), tags.flatten())
            places, chosen = network.places(vectors), pairs[:, :3]
            choice = span_loss if isinstance(network, SpanNetwork) else head_loss
            summed = choice(network.pairs(places), chosen, sizes)
            summed += cross_entropy(network.labels(places, chosen), pairs[:, 3], reduction="sum")
            loss += summed / sizes.sum()
        return {"loss": loss}


def head_loss(scores: Tensor, arcs: Tensor, sizes: Tensor) -> Tensor:
    """Each word chooses its head, among the root and the other words."""
    rows, words, heads = arcs.T
    places = torch.arange(scores.shape[2], device=scores.device)
    ruled_out = (places > sizes[rows, None]) | (places == words[:, None])
    choices = scores[rows, words].masked_fill(ruled_out, -torch.inf)
    return cross_entropy(choices, heads, reduction="sum")


def span_loss(scores: Tensor, phrases: Tensor, sizes: Tensor) -> Tensor:
    """Each stretch of words is a phrase, or is not."""
    truth = torch.zeros_like(scores).index_put_(tuple(phrases.T), scores.new_ones(()))
    places = torch.arange(scores.shape[2], device=scores.device)
    real = (places[:, None] < places) & (places <= sizes[:, None, None])
    return binary_cross_entropy_with_logits(scores[real], truth[real], reduction="sum")


@torch.no_grad()
def calibrate(network: PairNetwork, validation: list[Example]) -> float:
    """Divide the scores of pairs by the temperature that best fits the validation rows.

    The page shows their probabilities, which would be far too sure. No tree changes.
    """
    choice, read = span_loss if isinstance(network, SpanNetwork) else head_loss, []
    for batch in training.batches(validation, BATCH_UNITS):
        given = collate([batch])
        words = network.cpu().eval()(network.segmenter(*given["units"]), *given["words"])
        scores = network.pairs(network.places(words))
        read.append((scores, given["pairs"][:, :3], given["words"][1] - 2))
    temperature = min(TEMPERATURES, key=lambda t: sum(choice(x / t, *rest) for x, *rest in read))
    network.pairs.matrix.div_(temperature)
    return temperature


def segmenter_of(network: Segmenter | PairNetwork) -> Segmenter:
    return network if isinstance(network, Segmenter) else network.segmenter


def examples(
    rows: Sequence[tuple[Sentence, list[Pair]]],
    reader: FrozenEncoder,
    config: dict[str, Any],
    lexicons: Lexicons | None,
    language: str,
) -> list[Example]:
    """A sentence is left out if it is longer than any that the app parses, or has a blank word."""
    tags, labels = (
        {x: i for i, x in enumerate(config.get(k, []))} for k in ("tags", "pair_labels")
    )
    readable = []
    for row, pairs in rows:
        text, units, words = as_the_app_reads(row, language)
        inside = units_of(words, units)
        if all(inside) and len(units) <= bmes.LONGEST_SENTENCE:
            learnt = (
                clues(units, lexicons.without(row) if lexicons else None),
                [bmes.TAGS.index(tag) for tag in bmes.tags_of(units, words)],
                inside,
                [tags.get(tag, IGNORED) for tag in row.tags if tags],
                [(i, j, labels.get(label, IGNORED)) for i, j, label in pairs],
            )
            readable.append((text, units, learnt))
    readable.sort(key=lambda row: len(row[1]))  # so that the encoder's batches have little padding
    found = []
    for at in trange(0, len(readable), 200, desc="Reading", mininterval=5):
        part = readable[at : at + 200]
        for (*_, learnt), states in zip(part, reader.read([x[:2] for x in part]), strict=True):
            found.append(Example(torch.from_numpy(states).half(), *learnt))
    return found


def train(
    task: Task,
    kind: type[Segmenter | PairNetwork],
    rows: Sequence[Sequence[tuple[Sentence, list[Pair]]]],
    config: dict[str, Any],
    epochs: int,
    args: argparse.Namespace,
    corpus: Sequence[Sentence] = (),
) -> Manifest:
    """Train on the first rows, validate on the second, and write the draft.

    `corpus` is all the training text, where the first rows are only a part of it.
    """
    base = encoder.Base(args.language, args.base_model)
    height = base.config.num_hidden_layers
    layers = args.read_layers or sorted({max(height * sixths // 6, 1) for sixths in (2, 3, 4)})
    shape = {
        "layers": layers,
        "encoder_width": base.config.hidden_size,
        "width": args.width // 4 * 4 or 4,
    }
    config = {"base_model": base.name, **shape, **config}
    config |= {"revision": base.folder.name} if base.entry.hub_id else {}
    config |= {"depth": args.depth} if kind is not Segmenter else {}
    lexicons = Lexicons(corpus or [row for row, _ in rows[0]]) if args.language == "zh" else None
    config |= {"lexicon": len(lexicons.whole.as_word)} if lexicons else {}
    network = kind(config)
    lineage = _start_from(args.segmenter, segmenter_of(network), config) if args.segmenter else {}
    reader = store.load(base.entry, Loader(tuple(layers)))
    train, validation = (examples(part, reader, config, lexicons, args.language) for part in rows)
    if not train or not validation:
        raise InputError("too_few_rows", name=", ".join(args.data))
    if not args.segmenter:
        states = torch.cat([x.states for x in train[:: len(train) // 500 + 1]]).float()
        segmenter_of(network).centre = states.mean(0)
        segmenter_of(network).spread = states.std(0).clamp(min=1e-2)

    steps = len(training.batches(train, BATCH_UNITS))
    epochs = args.epochs or min(max(epochs, FEWEST_STEPS // steps), 60)
    rate = args.learning_rate or LEARNING_RATE
    # A parser grows too sure of itself, and its loss rises, well before it stops improving.
    schedule = Schedule(epochs, rate, BATCH_UNITS, checks=min(epochs, 6), keeps_best=False)
    optimiser = torch.optim.AdamW(
        network.parameters(), rate, (0.9, 0.98), weight_decay=0.05, fused=True
    )
    report = training.fit(Losses(network), train, validation, schedule, args, optimiser, collate)
    if isinstance(network, PairNetwork):
        report["temperature"] = calibrate(network, validation)
    if run.is_writer():
        save_rounded(network.state_dict(), args.draft / WEIGHTS)
        if lexicons:
            lexicons.whole.save(args.draft)
    provenance = run.provenance(args, **report, **lineage)
    return Manifest(task.name, store.ON_FROZEN_ENCODER, args.language, config, provenance)


def _start_from(folder: Path, segmenter: Segmenter, config: dict[str, Any]) -> dict[str, Any]:
    earlier, shared = read_manifest(folder), ("base_model", "layers", "width")
    if (
        not earlier
        or earlier.task != SEGMENT.name
        or any(earlier.config[x] != config[x] for x in shared)
    ):
        raise InputError("unusable_segmenter", name=folder.name)
    segmenter.load_state_dict(load_rounded(folder / WEIGHTS))
    return {"continues": {key: earlier.training[key] for key in ("command", "data", "tokens")}}
