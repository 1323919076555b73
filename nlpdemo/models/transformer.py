"""Runs a `transformers` network, whole or as a LoRA adapter on its base, in float32."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from tokenizers import Encoding, Tokenizer
from torch import Tensor

from nlpdemo.errors import ModelError
from nlpdemo.models import store
from nlpdemo.models.batches import by_length
from nlpdemo.models.folder import read_manifest
from nlpdemo.progress import track

BATCH_TOKENS = 512

_HEADS = {
    "sentiment": ("ForSequenceClassification",),
    "ner": ("ForTokenClassification",),
    "generation": ("ForCausalLM", "LMHeadModel"),
    "fill_mask": ("ForMaskedLM", "ForPreTraining"),
}

_SPECIAL = ("cls", "sep", "unk", "eos", "mask")

# While it loads a model, `transformers` patches torch for the whole process.
_loading = threading.Lock()


@dataclass(frozen=True)
class Transformer:
    network: Any
    tokenizer: Tokenizer
    special: dict[str, int | None]  # ids, by their names in _SPECIAL

    @property
    def labels(self) -> list[str]:
        return [label for _, label in sorted(self.network.config.id2label.items())]

    @property
    def positions(self) -> int:
        """How many tokens the network can see at once."""
        return int(self.network.config.max_position_embeddings)

    @property
    def window(self) -> int:
        return window(self.network.config)

    def encode(self, text: str) -> Encoding:
        return self.tokenizer.encode(text, add_special_tokens=False)

    def framed(self, ids: Sequence[int]) -> list[Any]:
        return [self.special["cls"], *ids, self.special["sep"]]

    def logits(self, sequences: Sequence[Sequence[int]]) -> list[Tensor]:
        """An encoder's output for each sequence, after wrapping it in [CLS] and [SEP]."""
        results: dict[int, Tensor] = {}
        for batch in track(by_length([len(row) for row in sequences], BATCH_TOKENS), "reading"):
            rows = [self.framed(sequences[i]) for i in batch]
            width = max(map(len, rows))
            ids = torch.tensor([row + [0] * (width - len(row)) for row in rows])
            mask = torch.tensor([[1] * len(row) + [0] * (width - len(row)) for row in rows])
            with torch.inference_mode():
                output = self.network(input_ids=ids, attention_mask=mask).logits
            results.update(zip(batch, output, strict=True))
        return [results[i] for i in range(len(sequences))]


def window(config: Any) -> int:
    """The most tokens of text for an encoder: two places go to [CLS] and [SEP]."""
    reserved = 2 if config.pad_token_id == 1 else 0  # RoBERTa counts positions from its padding id
    return min(int(config.max_position_embeddings) - reserved, 512) - 2


def load_tokenizer(folder: Path) -> Any:
    from transformers import AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(folder)
    # The Chinese BERT's vocabulary has no capitals: unless lower-cased, "WiFi" is [UNK].
    if getattr(tokenizer, "do_lower_case", None) is False and tokenizer.tokenize("A") == ["[UNK]"]:
        return AutoTokenizer.from_pretrained(folder, do_lower_case=True)
    return tokenizer


def load_transformer(folder: Path, auto_class: str, task: str) -> Transformer:
    """`auto_class` names the head, as in "AutoModelForCausalLM". An untrained one is refused."""
    manifest = read_manifest(folder)
    if manifest.task != task if manifest else not (folder / "config.json").is_file():
        raise ModelError(f"not_for_{task}")
    base = store.base_of(folder)
    source = store.locate(base) if base else folder

    with _loading:
        import transformers

        transformers.logging.set_verbosity_error()  # missing weights are checked below
        transformers.logging.disable_progress_bar()
        kind = getattr(transformers, auto_class)
        config = transformers.AutoConfig.from_pretrained(source)
        # One head's weights can fit another's shape, so the saved class must be the wanted one.
        if not base and not all(x.endswith(_HEADS[task]) for x in config.architectures or []):
            raise ModelError(f"not_for_{task}")
        if base and manifest:
            config.id2label, config.problem_type = dict(enumerate(manifest.config["labels"])), None
        network, found = kind.from_pretrained(
            source,
            config=config,
            dtype=torch.float32,
            output_loading_info=True,
            ignore_mismatched_sizes=bool(base),  # the adapter brings its own head
        )
        if base:
            from peft import PeftModel

            # On ZeroGPU, peft would choose a GPU that is not there.
            adapted = PeftModel.from_pretrained(network, str(folder), torch_device="cpu")
            network = adapted.merge_and_unload()
        elif found["missing_keys"]:
            raise ModelError(f"not_for_{task}")
        if task in ("generation", "fill_mask") and network.config._attn_implementation == "sdpa":
            from nlpdemo.models import recording

            network.set_attn_implementation(recording.NAME)
        wrapper = load_tokenizer(folder)

    tokenizer = wrapper.backend_tokenizer
    if tokenizer.get_vocab_size() <= len(wrapper.all_special_ids):  # made up, for want of files
        raise ModelError("missing_model_file", file="tokenizer.json")
    tokenizer.no_truncation()
    tokenizer.no_padding()
    tokenizer.encode_special_tokens = True  # a typed "[SEP]" is text, not a control token
    special = {name: getattr(wrapper, f"{name}_token_id") for name in _SPECIAL}
    return Transformer(network.eval(), tokenizer, special)
