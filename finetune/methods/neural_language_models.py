"""The LSTM and GPT-2 halves of `finetune.language_model`. Each learns to predict the next token."""

import argparse
import random
from collections.abc import Callable
from typing import Any

import torch
from tokenizers import Regex, Tokenizer, decoders, models, normalizers, pre_tokenizers, processors
from torch import Tensor, nn
from transformers import (
    AutoModelForCausalLM,
    AutoTokenizer,
    GPT2Config,
    GPT2LMHeadModel,
    PreTrainedTokenizerFast,
)

from finetune.common import run, training
from finetune.common.optimiser import MuonAndAdam
from finetune.common.splits import sample
from finetune.common.training import IGNORED, Example, Schedule
from nlpdemo.errors import InputError
from nlpdemo.models import store
from nlpdemo.models.folder import WEIGHTS, Manifest, write_vocabulary
from nlpdemo.models.rounding import put_on_grid, save_rounded
from nlpdemo.models.tasks import GENERATE
from nlpdemo.text.normalisation import normalise
from nlpdemo.topics.generation.lstm import LstmNetwork
from nlpdemo.topics.generation.protocol import Encoded
from nlpdemo.topics.generation.vocabulary import BOUNDARY, SPECIAL_TOKENS, Vocabulary

BLOCK = 128  # tokens that a model reads at once in training
WIDTH, LAYERS, HEADS, LSTM_HIDDEN = 256, 4, 4, 512
VALIDATION_ROWS = 600
WEIGHT_DECAY = 0.1


class WithLoss(nn.Module):
    """What Trainer needs. Each position is scored on the token after it."""

    def __init__(self, network: LstmNetwork) -> None:
        super().__init__()
        self.network = network

    def forward(self, input_ids: Tensor, attention_mask: Tensor, labels: Tensor) -> tuple[Tensor]:
        logits, _ = self.network(input_ids[:, :-1])
        targets = labels[:, 1:].flatten()
        return (nn.functional.cross_entropy(logits.flatten(0, 1), targets, ignore_index=IGNORED),)


def blocks(
    texts: list[str], encode: Callable[[str], Encoded], end: int | None, size: int
) -> list[Example]:
    """The texts end to end with a boundary between them, cut into blocks that need no padding."""
    stream: list[int] = []
    for encoded in (encode(normalise(text).text) for text in texts):
        opening = [] if encoded.opening == stream[-1:] else encoded.opening
        stream += opening + encoded.ids + ([] if end is None else [end])
    cuts = (stream[i : i + size] for i in range(0, len(stream) - 1, size - 1))
    return [Example(ids, ids) for ids in cuts]


def train(
    texts: list[str], held_out: list[str], vocabulary: Vocabulary, args: argparse.Namespace
) -> Manifest:
    texts = random.Random(args.seed).sample(texts, len(texts))
    parts = texts, sample(held_out, VALIDATION_ROWS, 0)
    if args.base_model:
        return _fine_tune(parts, args)
    size = len(vocabulary.tokens)
    config: dict[str, Any] = {"unit": vocabulary.unit, "vocabulary_size": size}
    if args.model == "lstm":
        config |= {"embedding_size": WIDTH, "hidden_size": LSTM_HIDDEN}
        model: Any = WithLoss(LstmNetwork(size, WIDTH, LSTM_HIDDEN))
    else:
        model = _small_gpt2(size)
    examples, validation = (blocks(part, vocabulary.encode, BOUNDARY, BLOCK) for part in parts)
    schedule = Schedule(args.epochs or 3, learning_rate=4e-3, batch_tokens=32 * BLOCK, checks=9)
    optimiser = MuonAndAdam(model, args.learning_rate or schedule.learning_rate, WEIGHT_DECAY)
    report = training.fit(model, examples, validation, schedule, args, optimiser)
    if run.is_writer() and args.model == "lstm":
        save_rounded(model.network.state_dict(), args.draft / WEIGHTS)
        write_vocabulary(args.draft, vocabulary.tokens)
    elif run.is_writer():
        put_on_grid(model.half().parameters())
        model.save_pretrained(args.draft)
        _tokenizer(vocabulary).save_pretrained(args.draft)
    architecture = "lstm" if args.model == "lstm" else "transformer"
    record = run.provenance(args, **report | _amounts(texts, examples))
    return Manifest("generation", architecture, args.language, config, record)


def _amounts(texts: list[str], examples: list[Example]) -> dict[str, int]:
    """A block opens with the last token of the one before, which is not counted twice."""
    return {"rows": len(texts), "tokens": sum(len(example.ids) - 1 for example in examples)}


def _small_gpt2(vocabulary_size: int) -> Any:
    """Without dropout, which is slow on a CPU and of little use in so few epochs."""
    config = GPT2Config(
        vocab_size=vocabulary_size,
        n_positions=BLOCK,
        n_embd=WIDTH,
        n_layer=LAYERS,
        n_head=HEADS,
        activation_function="gelu",
        bos_token_id=BOUNDARY,
        eos_token_id=BOUNDARY,
        resid_pdrop=0.0,
        embd_pdrop=0.0,
        attn_pdrop=0.0,
    )
    return GPT2LMHeadModel(config)


def _tokenizer(vocabulary: Vocabulary) -> Any:
    """Our vocabulary as `transformers` wants it, so that the model needs nothing of ours."""
    unknown, boundary = SPECIAL_TOKENS
    tokenizer = Tokenizer(models.WordLevel(vocabulary.ids, unk_token=unknown))
    tokenizer.normalizer = normalizers.Sequence(
        [normalizers.Lowercase(), normalizers.Replace(Regex(r"\s"), " ")]
    )
    if vocabulary.unit == "char":
        tokenizer.pre_tokenizer = pre_tokenizers.Split(Regex("."), "isolated")
        tokenizer.decoder = decoders.Fuse()
    else:
        tokenizer.pre_tokenizer = pre_tokenizers.Split(
            Regex(r"\w+(?:['.-]\w+)*|\S"), "removed", True
        )
    tokenizer.post_processor = processors.TemplateProcessing(
        f"{boundary} $A", special_tokens=[(boundary, BOUNDARY)]
    )
    special = {"unk_token": unknown, "bos_token": boundary, "eos_token": boundary}
    return PreTrainedTokenizerFast(tokenizer_object=tokenizer, model_max_length=BLOCK, **special)


def _fine_tune(parts: tuple[list[str], list[str]], args: argparse.Namespace) -> Manifest:
    if (entry := store.entry_for(args.base_model)) is None:
        raise InputError("unknown_base_model", name=args.base_model)
    reader, folder = store.model_for(GENERATE, entry), store.locate(entry)
    size = min(BLOCK, reader.context)
    examples, validation = (blocks(part, reader.encode, reader.end_token, size) for part in parts)
    model = AutoModelForCausalLM.from_pretrained(folder, dtype=torch.float32)
    epochs = args.epochs or 3
    schedule = Schedule(epochs, learning_rate=5e-5, batch_tokens=4 * size, checks=2 * epochs)
    report = training.fit(model, examples, validation, schedule, args)
    if run.is_writer():
        model.save_pretrained(args.draft, max_shard_size="1000GB")
        AutoTokenizer.from_pretrained(folder).save_pretrained(args.draft)
    config = {"base_model": entry.hub_id or entry.name, "method": "full"}
    record = run.provenance(args, **report | _amounts(parts[0], examples))
    return Manifest("generation", "transformer", args.language, config, record)
