"""A BERT-like encoder made ready for one task, through a LoRA adapter or with every weight free."""

import argparse
import re
from pathlib import Path
from typing import Any

import torch
import transformers
from peft import LoraConfig, get_peft_model
from transformers import AutoConfig

from finetune.common import run, training
from finetune.common.flags import makes_adapter
from finetune.common.training import Example, Schedule
from nlpdemo.errors import InputError, ModelError
from nlpdemo.models import store
from nlpdemo.models.catalog import Entry
from nlpdemo.models.folder import Manifest
from nlpdemo.models.tasks import CLASSIFY, FILL_MASK, TAG_ENTITIES, Task
from nlpdemo.models.transformer import load_tokenizer, window
from nlpdemo.text.normalisation import normalise

# Gradients stop at the lowest adapted layer, which saves a sixth of the time on twelve.
ADAPTED_LAYERS = 8
FULL_LEARNING_RATE = 3e-5
FEWEST_STEPS = 150  # a small data set is read several times, to reach about this many
MOST_EPOCHS = 10

_PEFT_TASKS = {CLASSIFY: "SEQ_CLS", TAG_ENTITIES: "TOKEN_CLS"}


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

    def encode(self, text: str) -> Any:
        """As the app does it, where a typed "[SEP]" is text. What passes the window is cut."""
        return self.tokenizer(
            normalise(text).text,
            truncation=True,
            max_length=window(self.config) + 2,
            split_special_tokens=True,
            return_offsets_mapping=True,
        )


def fine_tune(
    base: Base,
    task: Task,
    labels: list[str],
    examples: tuple[list[Example], list[Example]],
    schedule: Schedule,
    args: argparse.Namespace,
) -> Manifest:
    """Train on the first examples, choose a checkpoint on the second, and write the draft."""
    steps = len(training.batches(examples[0], schedule.batch_tokens))
    epochs = args.epochs or min(max(round(FEWEST_STEPS / steps), 1), MOST_EPOCHS)
    rate = FULL_LEARNING_RATE if args.method == "full" else schedule.learning_rate
    schedule = Schedule(epochs, rate, schedule.batch_tokens, max(schedule.checks, min(epochs, 10)))
    model = _with_head(base, task, labels, args.method)
    report = training.fit(model, *examples, schedule, args)

    adapter = makes_adapter(args)
    if adapter:  # only now, or peft would ask the Hub about the base at every checkpoint
        model.active_peft_config.base_model_name_or_path = base.name
    if run.is_writer():
        _save(
            model.merge_and_unload() if args.merge and args.method == "lora" else model, args.draft
        )
        base.tokenizer.save_pretrained(args.draft)
    # An adapter has to find its base again. A whole model only credits it, and shows no path.
    credit = base.name if adapter else base.entry.hub_id or base.entry.name
    config = {"base_model": credit, "labels": labels, "method": args.method}
    architecture = "lora" if adapter else "transformer"
    return Manifest(task.name, architecture, args.language, config, run.provenance(args, **report))


def _with_head(base: Base, task: Task, labels: list[str], method: str) -> Any:
    auto_model, task_type = getattr(transformers, task.auto_class), _PEFT_TASKS[task]
    names = dict(enumerate(labels))
    config = AutoConfig.from_pretrained(base.folder)
    config.update({"id2label": names, "label2id": {v: k for k, v in names.items()}})
    config.problem_type = None
    if method == "lora":  # so few weights hardly overfit, and dropout is slow on a CPU
        rates = [k for k, v in config.to_dict().items() if "dropout" in k and isinstance(v, float)]
        config.update(dict.fromkeys(rates, 0.0))
    transformers.logging.set_verbosity_error()  # a new head is what we want, and no cause to warn
    try:
        model, found = auto_model.from_pretrained(
            base.folder,
            config=config,
            dtype=torch.float32,
            ignore_mismatched_sizes=True,
            output_loading_info=True,
        )
    except (OSError, ValueError) as error:
        raise ModelError("unusable_base_model", name=base.name) from error
    return model if method == "full" else get_peft_model(model, _lora(model, task_type, found))


def _lora(model: Any, task_type: str, found: dict[str, Any]) -> LoraConfig:
    """Adapt each linear map in the top layers, whatever this architecture calls them."""
    layers = {
        name: int(depth[1])
        for name, module in model.named_modules()
        if isinstance(module, torch.nn.Linear) and (depth := re.search(r"\.(\d+)\.", name))
    }
    top = max(layers.values())
    # What the base lacks, such as a pooler, starts at random. So it must be trained and saved.
    new = {key.rpartition(".")[0] for key in found["missing_keys"]}
    return LoraConfig(
        task_type=task_type,
        r=8,
        lora_alpha=16,
        target_modules=[name for name, depth in layers.items() if depth > top - ADAPTED_LAYERS],
        modules_to_save=sorted(name for name in new if not name.startswith("classifier")) or None,
    )


def _save(model: Any, folder: Path) -> None:
    if hasattr(model, "peft_config"):
        model.half().save_pretrained(str(folder), save_embedding_layers=False)
    else:
        model.save_pretrained(folder)
