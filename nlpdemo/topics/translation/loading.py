"""From a folder to a translator: one of ours, or a published Marian or T5 model."""

import re
import warnings
from pathlib import Path
from typing import Any

import torch

from nlpdemo.errors import ModelError
from nlpdemo.models.folder import read_manifest, read_vocabulary
from nlpdemo.models.tasks import TRANSLATE, WrongTask
from nlpdemo.models.transformer import loading_alone
from nlpdemo.runtime import memory
from nlpdemo.topics.translation.gru import load_gru
from nlpdemo.topics.translation.gru_steps import GruSteps
from nlpdemo.topics.translation.protocol import Network, Rules, Summarizing, Translator
from nlpdemo.topics.translation.transformer_steps import TransformerSteps
from nlpdemo.topics.translation.vocabulary import Direction, Vocabulary

BOTH_WAYS = {("en", "zh"): "", ("zh", "en"): ""}
_CODES = {"eng": "en", "zho": "zh", "cmn": "zh"}  # OPUS-MT has two letters or three
_MANDARIN = ">>cmn_Hans<<"  # OPUS-MT can write many kinds of Chinese, and must be told which


def load_translator(folder: Path) -> Translator:
    manifest = read_manifest(folder)
    if not manifest and not (folder / "config.json").is_file():
        raise WrongTask(TRANSLATE)
    steps: Network
    task = None
    with loading_alone() as transformers:
        if manifest and manifest.architecture != "transformer":
            tokenizer = transformers.PreTrainedTokenizerFast.from_pretrained(folder)
            network, start = load_gru(folder, manifest), tokenizer.pad_token_id
            steps, instructions = GruSteps(network), BOTH_WAYS
            size = len(tokenizer)
        else:
            whole, tokenizer = _pretrained(transformers, folder)
            instructions = BOTH_WAYS if manifest else _instructions(whole.config, tokenizer)
            task = _tasks(whole.config).get("summarization")
            if not instructions and not task:  # it would write nonsense, whatever it was given
                raise ModelError("no_translation_direction")
            start, size = whole.config.decoder_start_token_id, whole.lm_head.out_features
            steps = TransformerSteps(whole)
            del whole
            memory.release()  # the engine has its own copy of the weights
    if tokenizer.is_fast:
        tokenizer.backend_tokenizer.encode_special_tokens = True
    known = frozenset(read_vocabulary(folder)) if manifest else None
    blanks = [tokenizer.pad_token_id, *range(len(tokenizer), size)]
    vocabulary = Vocabulary(tokenizer, start, instructions, blanks)
    return Translator(steps, vocabulary, known, _summarizing(task, blanks) if task else None)


def _pretrained(transformers: Any, folder: Path) -> tuple[Any, Any]:
    config = transformers.AutoConfig.from_pretrained(folder)
    if config.model_type not in ("marian", "t5"):
        raise WrongTask(TRANSLATE)
    network, found = getattr(transformers, TRANSLATE.auto_class).from_pretrained(
        folder,
        dtype=torch.float32,
        attn_implementation="eager",  # the only one that gives its weights
        use_kernels=False,
        output_loading_info=True,
    )
    if found["missing_keys"]:
        raise WrongTask(TRANSLATE)
    with warnings.catch_warnings(
        action="ignore"
    ):  # Marian's recommends a package it can do without
        return network, transformers.AutoTokenizer.from_pretrained(folder)


def _instructions(config: Any, tokenizer: Any) -> dict[Direction, str]:
    """The directions that the model says it translates in."""
    if config.model_type == "t5":
        tasks = _tasks(config)
        named = filter(None, (re.fullmatch(r"translation_(\w+)_to_(\w+)", x) for x in tasks))
        return {(task[1], task[2]): tasks[task[0]].get("prefix", "") for task in named}
    codes = (getattr(tokenizer, f"{side}_lang", None) for side in ("source", "target"))
    source, target = (_CODES.get(code or "", code) for code in codes)
    instruction = _MANDARIN if _MANDARIN in tokenizer.get_vocab() else ""
    return {(source, target): instruction} if source and target else {}


def _tasks(config: Any) -> dict[str, Any]:
    return getattr(config, "task_specific_params", None) or {}


def _summarizing(task: dict[str, Any], blanks: list[int]) -> Summarizing:
    """The names and defaults are `generate`'s. Its `max_length` counts the start token."""
    rules = Rules(
        width=task.get("num_beams", 1),
        longest=task.get("max_length", 21) - 1,
        never=blanks,
        shortest=task.get("min_length", 0),
        no_repeat_ngram=task.get("no_repeat_ngram_size", 0),
        length_penalty=task.get("length_penalty", 1.0),
        early_stopping=task.get("early_stopping") is True,
    )
    return Summarizing(task.get("prefix", ""), rules)
