"""Trains a translator in both directions at once. The source's script says which one is meant."""

import argparse
import random
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional
from transformers import GenerationConfig, MarianConfig, MarianMTModel, PreTrainedTokenizerFast

from finetune.common import training
from finetune.common.optimiser import MuonAndAdam
from finetune.common.training import IGNORED, Schedule
from nlpdemo.data.parallel import Pair
from nlpdemo.models.engines.protocol import padded
from nlpdemo.models.folder import WEIGHTS, Manifest
from nlpdemo.models.rounding import put_on_grid, save_rounded
from nlpdemo.topics.translation.gru import GruNetwork, load_gru

POSITIONS = 256
REPEATS = 4  # of each real pair in an epoch, so that back-translated ones do not outweigh them
WORD_DROPOUT = 0.1
SMOOTHING = 0.1
CONSISTENCY = 2.0
WEIGHT_DECAY = 0.1
LEVELS = 40  # that a saved weight can have, each side of zero


@dataclass(frozen=True)
class Example:
    source: list[int]
    target: list[int]

    def __len__(self) -> int:
        return max(len(self.source), len(self.target))


def build(tokenizer: Any, args: argparse.Namespace) -> Any:
    network: Any
    if args.model == "transformer":
        network = _marian(tokenizer, args)
        table = network.get_input_embeddings().weight
    else:
        network = GruNetwork(len(tokenizer), args.width, args.model == "attention", args.dropout)
        table = network.embedding.weight
    with torch.no_grad():
        table.normal_(std=args.width**-0.5)
        table[tokenizer.pad_token_id] = 0  # the decoder starts from this token
    return network


def load(folder: Path, made: Manifest, dropout: float) -> tuple[Any, Any]:
    """The network and its tokenizer, to go on training."""
    tokenizer = PreTrainedTokenizerFast.from_pretrained(folder)
    if made.architecture == "transformer":
        options: dict[str, Any] = {"dtype": torch.float32, "dropout": dropout, "use_kernels": False}
        network = MarianMTModel.from_pretrained(folder, **options)
        for side in (network.model.encoder, network.model.decoder):
            side.embed_positions.requires_grad_(False)
        return network, tokenizer
    return load_gru(folder, made, dropout), tokenizer


def save(network: Any, folder: Path) -> None:
    if isinstance(network, GruNetwork):
        save_rounded(network.state_dict(), folder / WEIGHTS)
        return
    put_on_grid((x for x in network.cpu().parameters() if x.requires_grad), LEVELS)
    network.half().save_pretrained(folder)


def fit(
    network: Any,
    tokenizer: Any,
    real: Sequence[Pair],
    synthetic: Sequence[Pair],
    validation: Sequence[Pair],
    args: argparse.Namespace,
) -> dict[str, Any]:
    draw = random.Random(args.seed)
    repeats = 1 if args.start_from and not synthetic else REPEATS
    rows = [(_as_typed(a, draw), b) for a, b in both_ways([*real] * repeats + [*synthetic])]
    train, held_out = (_examples(x, tokenizer) for x in (rows, both_ways(validation)))
    tokens = min(max(sum(map(len, train)) // 250, 250), 12_000)
    epochs, rate = (1, 5e-4) if args.start_from else (12, 4e-3)
    schedule = Schedule(
        args.epochs or epochs, rate, tokens, checks=3 if args.start_from else 6, keeps_best=False
    )
    optimiser = MuonAndAdam(network, args.learning_rate or schedule.learning_rate, WEIGHT_DECAY)
    dropping = partial(_drop_words, unknown=tokenizer.unk_token_id)
    with network.register_forward_pre_hook(dropping, with_kwargs=True):
        collate = partial(_collate, start=tokenizer.pad_token_id)
        report = training.fit(network, train, held_out, schedule, args, optimiser, collate, _loss)
    return report | {"rows": len(real) + len(synthetic)}


def both_ways(pairs: Sequence[Pair]) -> list[tuple[str, str]]:
    return [pair.starting_with(language) for pair in pairs for language in ("en", "zh")]


def _as_typed(sentence: str, draw: random.Random) -> str:
    """Visitors often leave out the capitals and the full stop."""
    sentence = sentence.lower() if draw.random() < 0.15 else sentence
    return (sentence.rstrip(".。!！?？") or sentence) if draw.random() < 0.2 else sentence


def _examples(rows: Sequence[tuple[str, str]], tokenizer: Any) -> list[Example]:
    encode = tokenizer.backend_tokenizer.encode_batch_fast
    sources, targets = (encode(side) for side in zip(*rows, strict=True))
    return [Example(a.ids, b.ids) for a, b in zip(sources, targets, strict=True)]


def _collate(items: list[list[Example]], start: int) -> dict[str, Tensor]:
    """The batch twice over, for `_loss`."""
    (batch,) = items
    source, real = map(torch.from_numpy, padded([example.source for example in batch]))
    target, scored = map(torch.from_numpy, padded([example.target for example in batch]))
    inputs = {
        "input_ids": source,
        "attention_mask": real.long(),
        "decoder_input_ids": functional.pad(target[:, :-1], (1, 0), value=start),
        "labels": target.masked_fill(~scored, IGNORED),
    }
    return {name: rows.repeat(2, 1) for name, rows in inputs.items()}


def _drop_words(network: Any, given: Any, inputs: dict[str, Any], unknown: int) -> Any:
    """Hides some tokens, so that the network cannot learn so few sentences by heart."""
    for name, first in {"input_ids": 0, "decoder_input_ids": 1}.items() if network.training else ():
        hidden = torch.rand_like(inputs[name], dtype=torch.float) < WORD_DROPOUT
        hidden[:, :first] = False
        inputs[name] = inputs[name].masked_fill(hidden, unknown)
    return given, inputs


def _loss(outputs: Any, labels: Tensor, **_: Any) -> Tensor:
    """Cross-entropy, plus how far two passes with different dropout disagree (R-Drop).

    The padding token is left out of the softmax, so its embedding stays zero as Marian's does.
    """
    logs = outputs["logits"][..., :-1].log_softmax(dim=-1)  # (rows, tokens, vocabulary)
    right = logs.gather(-1, labels.clamp(min=0)[..., None])[..., 0]
    first, second = logs.chunk(2)
    divergence = ((first.exp() - second.exp()) * (first - second)).sum(dim=-1).repeat(2, 1) / 2
    losses = CONSISTENCY * divergence - (1 - SMOOTHING) * right - SMOOTHING * logs.mean(dim=-1)
    loss: Tensor = (losses * (scored := labels != IGNORED)).sum() / scored.sum()
    return loss


def _marian(tokenizer: Any, args: argparse.Namespace) -> Any:
    """The Transformer of Vaswani et al. 2017, in the form that OPUS-MT's models have."""
    pad, end = tokenizer.pad_token_id, tokenizer.eos_token_id
    special = {"pad_token_id": pad, "decoder_start_token_id": pad, "eos_token_id": end}
    stack = {"layers": args.layers, "attention_heads": 4, "ffn_dim": 3 * args.width}
    config = MarianConfig(
        vocab_size=len(tokenizer),
        d_model=args.width,
        max_position_embeddings=POSITIONS,
        activation_function="relu",
        scale_embedding=True,
        dropout=args.dropout,
        attention_dropout=0.1,
        init_std=0.5 * args.width**-0.5,
        forced_eos_token_id=None,
        **special,
        **{f"{side}_{k}": v for side in ("encoder", "decoder") for k, v in stack.items()},
    )
    network = MarianMTModel(config)
    never = [pad, tokenizer.unk_token_id]
    network.generation_config = GenerationConfig(
        max_length=POSITIONS, suppress_tokens=never, **special
    )
    return network
