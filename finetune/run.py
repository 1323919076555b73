"""What every training script shares: its flags, its folders, and the record of how it ran."""

import argparse
import io
import json
import shlex
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from finetune.card import record_scores, score_table
from nlpdemo.errors import InputError, NlpdemoError
from nlpdemo.models.folder import Manifest, Score, write_manifest


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be 1 or more")
    return int(text)


def parser(script: str, description: str | None) -> argparse.ArgumentParser:
    flags = argparse.ArgumentParser(f"python -m finetune.{script}", description=description)
    add = flags.add_argument
    add("--language", choices=["en", "zh"], required=True)
    add("--data", nargs="+", metavar="NAME_OR_FILE", help="default: the shipped model's data")
    add("--output", type=Path, required=True, metavar="DIR", help="the model folder to write")
    add("--seed", type=int, default=42)
    add("--max-samples", type=positive, metavar="N", help="use N rows of each split at most")
    add("--epochs", type=positive)
    add("--resume", action="store_true", help="continue from the last checkpoint")
    add("--no-test", action="store_true", help="leave the test split unread, as while tuning")
    return flags


def start(flags: argparse.ArgumentParser, argv: Sequence[str] | None) -> argparse.Namespace:
    """Parse the flags, and refuse a run that would overwrite or mix with an earlier one."""
    argv = list(sys.argv[1:] if argv is None else argv)
    args = flags.parse_args(argv)
    settings = {k: v for k, v in vars(args).items() if k not in ("output", "resume", "no_test")}
    args.command = f"{flags.prog} {shlex.join(word for word in argv if word != '--resume')}"
    args.checkpoints = Path(f"{args.output.resolve()}.checkpoints")
    record = args.checkpoints / "settings.json"
    if args.resume:
        if not record.is_file():
            raise InputError("nothing_to_resume", folder=args.output)
        if json.loads(record.read_text("utf-8")) != settings:
            raise InputError("resume_differs", file=record)
    elif args.output.is_file() or any(args.output.glob("*")):
        raise InputError("output_exists", folder=args.output)
    elif any(path != record for path in args.checkpoints.glob("*")):
        raise InputError("checkpoints_exist", folder=args.checkpoints)
    args.checkpoints.mkdir(parents=True, exist_ok=True)
    record.write_text(json.dumps(settings), "utf-8")
    return args


def provenance(args: argparse.Namespace, **measured: Any) -> dict[str, Any]:
    """The `training` part of a manifest."""
    return {"command": args.command, "data": [Path(name).name for name in args.data]} | measured


def finish(args: argparse.Namespace, manifest: Manifest, test: Callable[[], list[Score]]) -> None:
    """Complete the model folder. It can be used from before the test, which can take minutes."""
    write_manifest(args.output, manifest)
    record_scores(args.output, [])
    if not args.no_test:
        scores = test()
        record_scores(args.output, scores)
        print(score_table(scores))
    print(f"Saved the model in {args.output}. {args.checkpoints} can now be removed.")


def exit_on_error(main: Callable[[], None]) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a log file on Windows may not be able to hold ρ
    try:
        main()
    except NlpdemoError as error:
        sys.exit(f"error: {error}")
    except KeyboardInterrupt:
        sys.exit("Stopped. The same command with --resume continues from the last checkpoint.")
