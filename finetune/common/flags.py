"""The flags that the training scripts share."""

import argparse
import math
from collections.abc import Callable
from pathlib import Path

# These say what to do with a model, not how it is made. A resumed run may change them.
NOT_OF_THE_MODEL = ("output", "resume", "overwrite", "no_test", "push_to_hub", "public", "yes")
YES_HELP = "push a model that scores below a baseline, without asking"


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be 1 or more")
    return int(text)


def seed(text: str) -> int:
    if not 0 <= int(text) < 2**32:
        raise argparse.ArgumentTypeError("must be from 0 to 4294967295")
    return int(text)


def positive_number(text: str) -> float:
    if not 0 < float(text) < math.inf:
        raise argparse.ArgumentTypeError("must be more than 0")
    return float(text)


def positive_rate(text: str) -> float:
    if not 0 < float(text) < 1:
        raise argparse.ArgumentTypeError("must be between 0 and 1")
    return float(text)


def parser(script: str, description: str | None, pairs: bool = False) -> argparse.ArgumentParser:
    """A script that learns from `pairs` of sentences has a column for each language."""
    flags = argparse.ArgumentParser(
        f"python -m finetune.{script}", description=description, allow_abbrev=False
    )
    add = flags.add_argument
    if not pairs:
        add("--language", choices=["en", "zh"], required=True)
    add("--output", type=Path, required=True, metavar="DIR", help="the model folder to write")
    add("--overwrite", action="store_true", help="replace the model in DIR, once this one is made")
    add("--resume", action="store_true", help="continue from the last checkpoint")
    add("--seed", type=seed, default=42)
    add("--epochs", type=positive)
    add("--no-test", action="store_true", help="leave the test split unscored, as while tuning")

    add = flags.add_argument_group("data").add_argument
    add("--data", nargs="+", metavar="SOURCE", help="names, files or Hub ids; default: our own")
    for role, own in (("text", "english"), ("label", "chinese")):
        flag, found = (own, "language") if pairs else (role, "name")
        add(
            f"--{flag}-column",
            dest=f"{role}_column",
            metavar="NAME",
            help=f"default: by its {found}",
        )
    add(
        "--header",
        action=argparse.BooleanOptionalAction,
        help="whether a table's first row is one; default: found from its cells",
    )
    add("--data-config", metavar="NAME", help="a subset of a Hub data set")
    add("--data-terms", metavar="TEXT", help="the licence of your data, for the card")
    add("--max-samples", type=positive, metavar="N", help="use N rows of each split at most")

    add = flags.add_argument_group("publishing").add_argument
    add("--push-to-hub", metavar="USER/NAME", help="upload the model after saving it")
    add("--public", action="store_true", help="the repository is otherwise private")
    add("--yes", action="store_true", help=YES_HELP)
    return flags


def add_trainer_flags(flags: argparse.ArgumentParser) -> None:
    flags.add_argument("--learning-rate", type=positive_rate, metavar="RATE")
    flags.add_argument("--bf16", action="store_true", help="faster, on hardware that has bfloat16")


def add_crf_flags(flags: argparse.ArgumentParser) -> None:
    add = flags.add_argument_group("CRF").add_argument
    add("--l1", type=positive_rate, default=0.05, metavar="C", help="more leaves fewer weights")
    add("--l2", type=positive_rate, default=0.02, metavar="C", help="more makes them smaller")


def add_bert_flags(flags: argparse.ArgumentParser, max_tokens: int) -> None:
    add_trainer_flags(flags)
    add = flags.add_argument_group("BERT").add_argument
    add("--base-model", metavar="ID_OR_DIR", help="default: the language's BERT")
    add("--method", choices=["lora", "full"], default="lora", help="full trains every weight")
    add("--merge", action="store_true", help="save a whole model, with the adapter merged into it")
    add("--adapter", type=Path, metavar="DIR", help="go on training this adapter, on the new data")
    add(
        "--emphasis",
        type=positive_number,
        nargs="+",
        metavar="TIMES",
        help="for each source, a multiple of its usual share of --max-tokens",
    )
    add("--keep", type=positive_rate, metavar="SHARE", help="of that adapter, in the final weights")
    add_lora_flags(add, max_tokens, rank=8, layers=8)


def add_lora_flags(add: Callable[..., object], max_tokens: int, rank: int, layers: int) -> None:
    add("--rank", type=positive, default=rank, metavar="N", help="of the LoRA adapter")
    # Gradients stop at the lowest adapted layer, so eight of twelve save a sixth of the time.
    add("--layers", type=positive, default=layers, metavar="N", help="adapt the top N layers")
    add("--max-tokens", type=positive, default=max_tokens, metavar="N", help="read in an epoch")


def makes_adapter(args: argparse.Namespace) -> bool:
    return bool(args.method == "lora" and not args.merge)
