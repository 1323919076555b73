"""A BERT-like encoder made ready for one task, through a LoRA adapter or with every weight free."""

import argparse
import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import torch
import transformers
from peft import LoraConfig, get_peft_model, get_peft_model_state_dict, set_peft_model_state_dict
from safetensors.torch import load_file
from transformers import AutoConfig

from finetune.common import run, training
from finetune.common.defaults import EMPHASIS
from finetune.common.flags import makes_adapter
from finetune.common.training import Example, Schedule
from nlpdemo.errors import InputError, ModelError
from nlpdemo.models import store
from nlpdemo.models.catalog import Entry
from nlpdemo.models.folder import ADAPTER_WEIGHTS, Manifest, read_manifest
from nlpdemo.models.rounding import put_on_grid
from nlpdemo.models.tasks import FILL_MASK, Task
from nlpdemo.models.transformer import load_tokenizer, window
from nlpdemo.text.normalisation import normalise

FULL_LEARNING_RATE = 3e-5
FEWEST_STEPS = 150  # a small data set is read several times, to reach about this many
MOST_EPOCHS = 10
LARGE_ADAPTER = 2_000_000  # weights. Rounding a smaller one would save little room.
ADAPTER_LEVELS = 127  # of its grid


class Base:
    """A pretrained encoder's files, config and tokenizer."""

    def __init__(self, language: str, source: str | None = None) -> None:
        usual = FILL_MASK.catalog_key("bert", language)
        entry = store.entry_for(source) if source else store.configured(usual)
        if entry is None:
            raise InputError("unknown_base_model", name=source)
        self.entry: Entry = entry
        self.name = entry.hub_id or str(entry.folder)
        self.folder = store.locate(entry)
        try:
            self.config = AutoConfig.from_pretrained(self.folder)
            self.tokenizer = load_tokenizer(self.folder)
        except (OSError, ValueError) as error:
            raise InputError("unusable_base_model", name=self.name) from error
        if self.tokenizer.cls_token is None or len(self.tokenizer) < 10:
            raise InputError("unusable_base_model", name=self.name)
        self.is_cased = self.tokenizer.tokenize("A") != self.tokenizer.tokenize("a")

    def encode(self, text: str) -> Any:
        """As the app does it, where a typed "[SEP]" is text. What passes the window is cut."""
        return self.tokenizer(
            normalise(text).text,
            truncation=True,
            max_length=window(self.config) + 2,
            split_special_tokens=True,
            return_offsets_mapping=True,
        )


def emphasis(args: argparse.Namespace) -> list[float]:
    """For each source of data, how many times its share of the tokens it gets."""
    return list(args.emphasis or [EMPHASIS.get(name, 1) for name in args.data])


def fine_tune(
    base: Base,
    task: Task,
    config: dict[str, Any],
    examples: tuple[list[Example], list[Example]],
    schedule: Schedule,
    args: argparse.Namespace,
    finish: Callable[[Any], dict[str, Any]] = lambda _: {},
    **objective: Any,
) -> Manifest:
    """Train on the first examples, choose a checkpoint on the second, and write the draft.

    `config` is for the manifest, and has the labels. `finish` may adjust the trained model.
    `objective` is a `collate` and a `loss` for `training.fit`, where the usual ones do not fit.
    """
    steps = len(training.batches(examples[0], schedule.batch_tokens))
    epochs = args.epochs or min(max(round(FEWEST_STEPS / steps), 1), MOST_EPOCHS)
    rate = FULL_LEARNING_RATE if args.method == "full" else schedule.learning_rate
    checks = max(schedule.checks, min(epochs, 10))
    schedule = replace(schedule, epochs=epochs, learning_rate=rate, checks=checks)
    names = dict(enumerate(config["labels"]))
    head = {"id2label": names, "label2id": {v: k for k, v in names.items()}, "problem_type": None}
    model, new = pretrained(base, getattr(transformers, task.auto_class), args, head)
    if args.method == "lora":
        model = with_adapter(model, task.peft_task, new, args)
    lineage = _continue_adapter(model, base, config["labels"], args.adapter) if args.adapter else {}
    started = [(x, x.detach().clone()) for x in model.parameters() if args.keep and x.requires_grad]
    report = training.fit(model, *examples, schedule, args, **objective)
    for weights, earlier in started:  # part of the way back, less of the old data is forgotten
        weights.data.lerp_(earlier.to(weights.device), args.keep)
    report |= finish(model) | lineage

    adapter = makes_adapter(args)
    if run.is_writer():
        if adapter:
            save_adapter(model, base, args.draft)
        else:
            (model.merge_and_unload() if args.method == "lora" else model).save_pretrained(
                args.draft
            )
        base.tokenizer.save_pretrained(args.draft)
    # An adapter has to find its base again. A whole model only credits it, and shows no path.
    credit = base.name if adapter else base.entry.hub_id or base.entry.name
    config = {"base_model": credit, **config, "method": args.method}
    architecture = "lora" if adapter else "transformer"
    return Manifest(task.name, architecture, args.language, config, run.provenance(args, **report))


def pretrained(
    base: Base, kind: Any, args: argparse.Namespace, head: dict[str, Any] | None = None
) -> tuple[Any, list[str]]:
    """The network, and the names of its parts that the base lacks, which start at random."""
    config = AutoConfig.from_pretrained(base.folder)
    config.update(head or {})
    if args.method == "lora":  # so few weights hardly overfit, and dropout is slow on a CPU
        rates = [k for k, v in config.to_dict().items() if "dropout" in k and isinstance(v, float)]
        config.update(dict.fromkeys(rates, 0.0))
    transformers.logging.set_verbosity_error()  # a new head is what we want, and no cause to warn
    try:
        network, found = kind.from_pretrained(
            base.folder,
            config=config,
            dtype=torch.float32,
            # On a CPU, the backward pass of fused attention takes a quarter of the whole step.
            attn_implementation=None if torch.accelerator.is_available() else "eager",
            ignore_mismatched_sizes=True,
            output_loading_info=True,
        )
    except (OSError, ValueError) as error:
        raise ModelError("unusable_base_model", name=base.name) from error
    return network, sorted({key.rpartition(".")[0] for key in found["missing_keys"]})


def with_adapter(
    network: Any, task_type: str | None, new: list[str], args: argparse.Namespace
) -> Any:
    """Adapt each linear map in the top layers, whatever this architecture calls them."""
    layers = {
        name: int(depth[1])
        for name, module in network.named_modules()
        if isinstance(module, torch.nn.Linear) and (depth := re.search(r"\.(\d+)\.", name))
    }
    if args.bf16 and makes_adapter(args):  # or each frozen matrix is rounded again at every step
        for name in layers:
            network.get_submodule(name).bfloat16()
    lowest = max(layers.values()) + 1 - args.layers
    config = LoraConfig(
        task_type=task_type,
        r=args.rank,
        lora_alpha=2 * args.rank,
        target_modules=[name for name, depth in layers.items() if depth >= lowest],
        modules_to_save=[name for name in new if not name.startswith("classifier")] or None,
    )
    return get_peft_model(network, config)


def save_adapter(model: Any, base: Base, folder: Path, levels: int = ADAPTER_LEVELS) -> None:
    # The base is named only now, or peft would ask the Hub about it at every checkpoint.
    model.active_peft_config.base_model_name_or_path = base.name
    weights = [x for name, x in model.half().named_parameters() if "lora_" in name]
    if sum(x.numel() for x in weights) >= LARGE_ADAPTER:
        put_on_grid(weights, levels)
    model.save_pretrained(str(folder), save_embedding_layers=False)


def _continue_adapter(model: Any, base: Base, labels: list[str], folder: Path) -> dict[str, Any]:
    """Start from an earlier adapter. A label that is new starts as the mean of the old ones."""
    earlier = read_manifest(folder)
    if not earlier or earlier.architecture != "lora" or earlier.config["base_model"] != base.name:
        raise InputError("unusable_adapter", name=folder.name)
    weights, known = load_file(folder / ADAPTER_WEIGHTS), earlier.config.get("labels", [])
    wanted = get_peft_model_state_dict(model, save_embedding_layers=False)
    for name in [name for name in weights if "lora_" not in name and "classifier." in name]:
        old = weights[name]
        if len(old) == len(known):
            rows = [old[known.index(x)] if x in known else old.mean(0) for x in labels]
            weights[name] = torch.stack(rows)
    if {k: v.shape for k, v in weights.items()} != {k: v.shape for k, v in wanted.items()}:
        raise InputError("unusable_adapter", name=folder.name)
    set_peft_model_state_dict(model, weights)
    kept = ("command", "data", "tokens", "continues")
    return {"continues": {key: earlier.training[key] for key in kept if key in earlier.training}}
