"""Runs a `transformers` network, whole or as a LoRA adapter on its base, in float32."""

import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from tokenizers import Encoding, Tokenizer
from torch import Tensor

from nlpdemo import settings
from nlpdemo.errors import ModelError
from nlpdemo.models import store
from nlpdemo.models.folder import read_manifest
from nlpdemo.progress import track

BATCH_TOKENS = 512

# While it loads a model, `transformers` patches torch for the whole process.
_loading = threading.Lock()


@dataclass(frozen=True)
class Transformer:
    network: Any
    tokenizer: Tokenizer
    special: dict[str, int | None]  # the ids of "cls", "sep", "unk" and "eos"

    @property
    def labels(self) -> list[str]:
        return [label for _, label in sorted(self.network.config.id2label.items())]

    @property
    def positions(self) -> int:
        """How many tokens the network can see at once."""
        return int(self.network.config.max_position_embeddings)

    def encode(self, text: str) -> Encoding:
        return self.tokenizer.encode(text, add_special_tokens=False)

    def logits(self, sequences: Sequence[Sequence[int]]) -> list[Tensor]:
        """An encoder's output for each sequence, after wrapping it in [CLS] and [SEP]."""
        results: dict[int, Tensor] = {}
        for batch in track(list(_batches(sequences)), "reading"):
            rows = [[self.special["cls"], *sequences[i], self.special["sep"]] for i in batch]
            width = max(map(len, rows))
            ids = torch.tensor([row + [0] * (width - len(row)) for row in rows])
            mask = torch.tensor([[1] * len(row) + [0] * (width - len(row)) for row in rows])
            with torch.inference_mode():
                output = self.network(input_ids=ids, attention_mask=mask).logits
            results.update(zip(batch, output, strict=True))
        return [results[i] for i in range(len(sequences))]


def _batches(sequences: Sequence[Sequence[int]]) -> Iterator[list[int]]:
    """Indices, grouped so that sequences of like length run together."""
    batch: list[int] = []
    for i in sorted(range(len(sequences)), key=lambda i: len(sequences[i])):
        if batch and (len(batch) + 1) * len(sequences[i]) > BATCH_TOKENS:
            yield batch
            batch = []
        batch.append(i)
    if batch:
        yield batch


def load_transformer(folder: Path, auto_class: str, task: str) -> Transformer:
    """`auto_class` names the head, as in "AutoModelForCausalLM". An untrained one is refused."""
    manifest = read_manifest(folder)
    if manifest and manifest.task != task:
        raise ModelError("wrong_task", name=folder.name, task=task)
    adapter = manifest.config if manifest and manifest.architecture == "lora" else None
    source, options = folder, {}
    if adapter:
        if (base := store.entry_for(adapter["base_model"])) is None:
            raise FileNotFoundError(adapter["base_model"])
        source, options = store.locate(base), {"id2label": dict(enumerate(adapter["labels"]))}

    with _loading:
        import transformers

        transformers.logging.set_verbosity_error()  # missing weights are checked below
        transformers.logging.disable_progress_bar()
        if threads := settings.threads():
            torch.set_num_threads(threads)
        network, found = getattr(transformers, auto_class).from_pretrained(
            source, dtype=torch.float32, use_safetensors=True, output_loading_info=True, **options
        )
        if adapter:
            from peft import PeftModel

            network = PeftModel.from_pretrained(network, str(folder)).merge_and_unload()
        elif found["missing_keys"]:
            raise ModelError("wrong_task", name=folder.name, task=task)
        wrapper = transformers.AutoTokenizer.from_pretrained(folder)

    tokenizer = wrapper.backend_tokenizer
    tokenizer.no_truncation()
    tokenizer.no_padding()
    tokenizer.encode_special_tokens = True  # a typed "[SEP]" is text, not a control token
    special = {name: getattr(wrapper, f"{name}_token_id") for name in ("cls", "sep", "unk", "eos")}
    return Transformer(network.eval(), tokenizer, special)
