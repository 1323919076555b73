"""A LoRA adapter on a frozen BERT: a few megabytes that teach it one task."""

from pathlib import Path
from typing import Any

from peft import LoraConfig, PeftModel, get_peft_model
from transformers import AutoConfig, AutoTokenizer

# Gradients stop at the lowest adapted layer, which saves a sixth of the time on twelve.
ADAPTED_LAYERS = 8


def load_tokenizer(base: str, language: str) -> Any:
    # The Chinese BERT's vocabulary has no capitals: unless lower-cased, "WiFi" is [UNK].
    return AutoTokenizer.from_pretrained(
        base, **{"do_lower_case": True} if language == "zh" else {}
    )


def adapt(auto_model: Any, base: str, task_type: str, labels: list[str]) -> Any:
    config = AutoConfig.from_pretrained(
        base,
        id2label=dict(enumerate(labels)),
        # A single pass over the data cannot overfit, and dropout is slow on a CPU.
        hidden_dropout_prob=0.0,
        attention_probs_dropout_prob=0.0,
    )
    layers = list(range(config.num_hidden_layers))[-ADAPTED_LAYERS:]
    lora = LoraConfig(
        task_type=task_type,
        r=8,
        lora_alpha=16,
        target_modules=["query", "key", "value", "dense"],
        layers_to_transform=layers,
    )
    return get_peft_model(auto_model.from_pretrained(base, config=config), lora)


def save(model: PeftModel, tokenizer: Any, folder: Path) -> None:
    model.half().save_pretrained(str(folder), save_embedding_layers=False)
    tokenizer.save_pretrained(folder)
