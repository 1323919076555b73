"""Runs a `transformers` network, whole or as a LoRA adapter on its base."""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, cast

import torch
from tokenizers import Encoding, Tokenizer

from nlpdemo import settings
from nlpdemo.errors import ModelError
from nlpdemo.models import shared_weights, store
from nlpdemo.models.batches import by_length
from nlpdemo.models.engines import recording
from nlpdemo.models.engines.plain import PlainEngine
from nlpdemo.models.engines.protocol import Array, Engine, Projections, Step, Tokens
from nlpdemo.models.folder import read_manifest, read_vocabulary
from nlpdemo.models.tasks import FILL_MASK, GENERATE, Task, WrongTask
from nlpdemo.runtime import scheduler
from nlpdemo.runtime.progress import track

BATCH_TOKENS = 256
BATCH_MEMORY = 1024  # tokens that the steps of one batch have read between them

# The fast engine is tried on this text.
_SAMPLE = (
    "In 1998 Alice Wong moved from Leeds to Lima, where she opened a small shop. It was never "
    'easy, but her neighbours loved it.\n\n"Why would anyone leave?" she asked the Red Cross. '
    "张三在上海住了两天，房间还行。"
)

_SPECIAL = ("cls", "sep", "unk", "eos", "mask")

# While it loads a model, `transformers` patches torch for the whole process.
_loading = threading.Lock()
if hasattr(os, "register_at_fork"):  # ZeroGPU forks, and nobody would release the fork's copy
    os.register_at_fork(
        before=_loading.acquire, after_in_parent=_loading.release, after_in_child=_loading.release
    )


@dataclass(frozen=True)
class Transformer:
    engine: Engine
    config: Any
    parameters: int
    tokenizer: Tokenizer
    special: dict[str, int | None]  # ids, by their names in _SPECIAL
    shared_parameters: int = 0  # of its parameters, those that another model had already loaded

    @property
    def labels(self) -> list[str]:
        return [label for _, label in sorted(self.config.id2label.items())]

    @property
    def positions(self) -> int:
        """How many tokens the network can see at once."""
        return int(self.config.max_position_embeddings)

    @property
    def window(self) -> int:
        return window(self.config)

    @property
    def sample(self) -> list[int]:
        return _sample(self.tokenizer, self.config)

    def encode(self, text: str) -> Encoding:
        return self.tokenizer.encode(text, add_special_tokens=False)

    def framed(self, ids: Sequence[int]) -> list[Any]:
        return [self.special["cls"], *ids, self.special["sep"]]

    def logits(self, sequences: Sequence[Tokens]) -> list[Array]:
        """An encoder's output for each sequence, after wrapping it in [CLS] and [SEP]."""
        return self._in_batches(self.engine.classify, sequences)

    def pair_logits(self, first: Tokens, seconds: Sequence[Tokens]) -> list[Array]:
        """As `logits`, for [CLS] first [SEP] second [SEP] with each of the second texts."""
        run = partial(self.engine.classify, second=second_start(first))
        return self._in_batches(run, [[*self.framed(first)[1:], *x] for x in seconds])

    def last_states(self, sequences: Sequence[Tokens]) -> list[Array]:
        """The last layer's vector for each token, (tokens, width). A masked model has these."""
        states = self._in_batches(cast(PlainEngine, self.engine).last_states, sequences)
        return [rows[1 : 1 + len(ids)] for rows, ids in zip(states, sequences, strict=True)]

    def _in_batches(
        self, run: Callable[..., list[Array]], sequences: Sequence[Tokens]
    ) -> list[Array]:
        """They never share a batch with another visitor's, which would change their last digits."""
        results: dict[int, Array] = {}
        for batch in track(by_length([len(row) for row in sequences], BATCH_TOKENS), "reading"):
            rows = [self.framed(sequences[i]) for i in batch]
            results.update(zip(batch, scheduler.run(partial(run, rows)), strict=True))
        return [results[i] for i in range(len(sequences))]

    def projections(self, ids: Tokens) -> list[Projections]:
        return scheduler.run(partial(self.engine.projections, ids))

    def advance(self, step: Step) -> tuple[Array, Any]:
        return scheduler.batched(self.engine.advance, [step], _steps_fit)[0]


def second_start(first: Tokens) -> int:
    """Where the second text of a pair begins, after [CLS], the first and [SEP]."""
    return len(first) + 2


def is_one_piece(tokenizer: Tokenizer, word: str) -> bool:
    return tokenizer.token_to_id(word) is not None


def _steps_fit(steps: Sequence[Step]) -> bool:
    """Several visitors' next tokens cost little more than one's: the weights are read once."""
    single = all(len(step.tokens) == 1 and step.read for step in steps)
    return single and len(steps) * max(step.read for step in steps) <= BATCH_MEMORY


def window(config: Any) -> int:
    """The most tokens of text for an encoder: two places go to [CLS] and [SEP]."""
    reserved = 2 if config.pad_token_id == 1 else 0  # RoBERTa counts positions from its padding id
    return min(int(config.max_position_embeddings) - reserved, 512) - 2


@contextmanager
def loading_alone() -> Iterator[Any]:
    """The `transformers` package, quietened: its caller checks for missing weights."""
    with _loading:
        import transformers

        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        yield transformers


def load_tokenizer(folder: Path) -> Any:
    from transformers import AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(folder)
    # The Chinese BERT's vocabulary has no capitals: unless lower-cased, "WiFi" is [UNK].
    if getattr(tokenizer, "do_lower_case", None) is False and tokenizer.tokenize("A") == ["[UNK]"]:
        return AutoTokenizer.from_pretrained(folder, do_lower_case=True)
    return tokenizer


def load_transformer(folder: Path, task: Task, plain: bool = False) -> Transformer:
    """The network with the task's head. One whose head is untrained is refused.

    A `plain` one runs in torch, where another gets the fastest engine that there is for it.
    """
    manifest = read_manifest(folder)
    if not manifest and not (folder / "config.json").is_file():
        raise WrongTask(task)
    base = store.base_of(folder)
    source = store.locate(base) if base else folder

    with loading_alone() as transformers:
        from nlpdemo.models.causal_bert import CausalBert

        left_to_right = bool(base and task is GENERATE)
        kind: Any = CausalBert if left_to_right else getattr(transformers, task.auto_class)
        config = transformers.AutoConfig.from_pretrained(source)
        # One head's weights can fit another's shape, so the saved class must be the wanted one.
        if not base and not all(x.endswith(task.heads) for x in config.architectures or []):
            raise WrongTask(task)
        if base and manifest and "labels" in manifest.config:
            config.id2label, config.problem_type = dict(enumerate(manifest.config["labels"])), None
        network, found = kind.from_pretrained(
            source,
            config=config,
            dtype=torch.float32,
            output_loading_info=True,
            ignore_mismatched_sizes=bool(base),  # the adapter brings its own head
        )
        if found["missing_keys"] and not base:
            raise WrongTask(task)
        shared = 0
        if base or task is FILL_MASK:
            shared = shared_weights.share(network, source, found["missing_keys"])
        if base:
            from peft import PeftModel

            # This puts the adapter into the network, beside the shared weights and not merged with
            # them. On ZeroGPU, peft would choose a GPU that is not there.
            PeftModel.from_pretrained(network, str(folder), torch_device="cpu")
        if task in (GENERATE, FILL_MASK) and network.config._attn_implementation == "sdpa":
            network.set_attn_implementation(recording.NAME)
        wrapper = load_tokenizer(source if left_to_right else folder)

    tokenizer = wrapper.backend_tokenizer
    # Without its files, transformers builds a tokenizer that has only the special tokens.
    if tokenizer.get_vocab_size() <= len(wrapper.all_special_ids):
        raise ModelError("missing_model_file", file="tokenizer.json")
    tokenizer.no_truncation()
    tokenizer.no_padding()
    tokenizer.encode_special_tokens = True  # a typed "[SEP]" is text, not a control token
    special = {name: getattr(wrapper, f"{name}_token_id") for name in _SPECIAL}
    sample = _sample(tokenizer, network.config)
    if left_to_right:
        network.use_vocabulary(own := read_vocabulary(folder), tokenizer.get_vocab())
        sample, shared = list(range(min(len(own), 32))), 0  # the fast engine packs its own copy
    engine = PlainEngine(network.eval()) if plain else best_engine(network.eval(), sample)
    return Transformer(engine, network.config, network.num_parameters(), tokenizer, special, shared)


def best_engine(network: Any, sample: Tokens) -> Engine:
    if settings.float32():
        return PlainEngine(network)
    from nlpdemo.models.engines.fast import fastest

    return fastest(network, sample)


def _sample(tokenizer: Tokenizer, config: Any) -> list[int]:
    return list(tokenizer.encode(_SAMPLE).ids[: window(config)])
