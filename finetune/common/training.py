"""Training on `Trainer`, in batches of similar length so that little of the work is padding."""

import argparse
import math
import os
import random
from collections.abc import Callable, Sequence, Sized
from dataclasses import dataclass
from typing import Any, TypeVar

import torch
from torch.nn.utils.rnn import pad_sequence
from transformers import Trainer, TrainingArguments

from finetune.common import checkpoints
from nlpdemo.models.batches import by_length

IGNORED = -100  # a label that the loss passes over

Item = TypeVar("Item", bound=Sized)  # an example, whose length is its tokens


@dataclass(frozen=True)
class Example:
    ids: list[int]
    label: int | list[int]  # one for the text, or one for each token

    def __len__(self) -> int:
        return len(self.ids)


@dataclass(frozen=True)
class Schedule:
    epochs: int
    learning_rate: float
    batch_tokens: int
    checks: int  # how many times to validate and save a checkpoint
    batch_rows: int | None = None  # without a cap, short rows crowd into a few steps
    label_smoothing: float = 0.0
    keeps_best: bool = True  # or else the last weights, whatever the validation loss


def batches(examples: Sequence[Item], tokens: int, rows: int | None = None) -> list[list[Item]]:
    groups = by_length(list(map(len, examples)), tokens, rows)
    return [[examples[i] for i in group] for group in groups]


def collate(items: list[list[Example]]) -> dict[str, torch.Tensor]:
    batch = [example for item in items for example in item]  # to Trainer, our batch is one item
    ids = [torch.tensor(example.ids) for example in batch]
    labels = [torch.tensor(example.label) for example in batch]
    return {
        "input_ids": pad_sequence(ids, batch_first=True),
        "attention_mask": pad_sequence([torch.ones_like(row) for row in ids], batch_first=True),
        "labels": pad_sequence(labels, True, IGNORED) if labels[0].dim() else torch.stack(labels),
    }


def share(budget: float, sizes: Sequence[int], emphasis: Sequence[float]) -> list[float]:
    """Tokens for each data set, by the root of its size. What one cannot use goes to the others."""
    claims = [weight * size**0.5 for size, weight in zip(sizes, emphasis, strict=True)]
    shares = [0.0] * len(sizes)
    waiting = sorted(
        filter(sizes.__getitem__, range(len(sizes))), key=lambda i: sizes[i] / claims[i]
    )
    for place, i in enumerate(waiting):
        shares[i] = min(sizes[i], budget * claims[i] / sum(claims[j] for j in waiting[place:]))
        budget -= shares[i]
    return shares


def choose(lengths: Sequence[int], weights: Sequence[float], budget: float, seed: int) -> list[int]:
    """Draw rows without replacement, the heavier ones first, until their tokens fill the budget."""
    draw = random.Random(seed)
    arrival = {row: draw.expovariate(weight) for row, weight in enumerate(weights) if weight > 0}
    chosen = []
    for row in sorted(arrival, key=arrival.__getitem__):
        if budget <= 0:
            break
        chosen.append(row)
        budget -= lengths[row]
    return chosen


def fit(
    model: torch.nn.Module,
    train: list[Item],
    validation: list[Item],
    schedule: Schedule,
    args: argparse.Namespace,
    optimiser: torch.optim.Optimizer | None = None,
    collate: Callable[[Any], dict[str, Any]] = collate,
    loss: Callable[..., torch.Tensor] | None = None,
) -> dict[str, Any]:
    """Train, leave the checkpoint of least validation loss in `model`, and report on the run."""
    random.Random(args.seed).shuffle(train)
    train_batches = batches(train, schedule.batch_tokens, schedule.batch_rows)
    steps = math.ceil(len(train_batches) / int(os.environ.get("WORLD_SIZE", 1))) * schedule.epochs
    interval = math.ceil(steps / schedule.checks)
    arguments = TrainingArguments(
        output_dir=str(args.checkpoints),
        seed=args.seed,
        num_train_epochs=schedule.epochs,
        learning_rate=args.learning_rate or schedule.learning_rate,
        warmup_steps=0.05,
        label_smoothing_factor=schedule.label_smoothing,
        bf16=args.bf16,
        use_cpu=not torch.accelerator.is_available(),  # or torchrun's processes would not meet
        per_device_train_batch_size=1,
        per_device_eval_batch_size=1,
        logging_steps=max(interval // 5, 1),
        eval_strategy="steps",
        eval_steps=interval,
        save_steps=interval,
        save_total_limit=3,  # the best, the last, and the one that is being written
        load_best_model_at_end=schedule.keeps_best,
        label_names=["labels"],
        prediction_loss_only=True,
        remove_unused_columns=False,
        dataloader_pin_memory=False,
        report_to="none",
        disable_tqdm=False,  # by default the bar goes with the warnings, which we silence
    )
    saver = checkpoints.Checkpoints()
    trainer = Trainer(
        model,
        arguments,
        data_collator=collate,
        train_dataset=train_batches,
        eval_dataset=batches(validation, schedule.batch_tokens),
        callbacks=[saver],
        optimizers=(optimiser, None),
        compute_loss_func=loss,
    )
    with saver.catching_signals():
        trainer.train(checkpoints.latest(args.checkpoints) if args.resume else None)
    trainer.accelerator.unwrap_model(model, keep_fp32_wrapper=False)
    trainer.accelerator.wait_for_everyone()  # the checkpoints may now go
    trainer.accelerator.end_training()
    log = trainer.state.log_history
    return {
        "rows": len(train),
        "tokens": sum(map(len, train)),
        "training_loss": [[e["step"], round(e["loss"], 4)] for e in log if "loss" in e],
        "validation_loss": [[e["step"], round(e["eval_loss"], 4)] for e in log if "eval_loss" in e],
    } | ({"best_step": trainer.state.best_global_step} if schedule.keeps_best else {})
