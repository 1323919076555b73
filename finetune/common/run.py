"""How every training run begins and ends: nothing is overwritten, and nothing made is lost."""

import argparse
import hashlib
import json
import os
import shutil
import sys
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

from finetune import publish
from finetune.common.card import record_scores, score_table
from finetune.common.command import command_line
from finetune.common.defaults import COMPOSED, EVERYDAY
from finetune.common.flags import NOT_OF_THE_MODEL, makes_adapter
from finetune.common.splits import short_name
from nlpdemo.cli import exit_on_error
from nlpdemo.data.registry import REGISTRY
from nlpdemo.data.selection import Selection
from nlpdemo.errors import InputError
from nlpdemo.models import store
from nlpdemo.models.folder import MANIFEST, Manifest, Score, model_files, write_manifest
from nlpdemo.models.tasks import FILL_MASK
from nlpdemo.settings import FLOAT32, data_folder, model_variables

_RECORD = "settings.json"


def is_writer() -> bool:
    """Under torchrun every process runs the script, and only the first writes or pushes."""
    return os.environ.get("RANK", "0") == "0"


def start(
    flags: argparse.ArgumentParser,
    argv: Sequence[str] | None,
    usual_data: Callable[[argparse.Namespace], Iterable[str]],
) -> argparse.Namespace:
    """Parse the flags, and refuse now whatever would otherwise fail after the training."""
    argv = list(sys.argv[1:] if argv is None else argv)
    args = flags.parse_args(argv)
    if args.public and not args.push_to_hub:
        flags.error("--public needs --push-to-hub")
    store.check_settings()
    if getattr(args, "adapter", None) and (args.method, args.model) != ("lora", "bert"):
        flags.error("--adapter is for --model bert with --method lora")
    if getattr(args, "keep", None) and not args.adapter:
        flags.error("--keep needs --adapter")
    args.data = args.data or _obtainable(usual_data(args))
    if getattr(args, "emphasis", None) and len(args.emphasis) != len(args.data):
        flags.error(f"--emphasis needs a number for each of: {' '.join(args.data)}")
    settings = {k: v for k, v in vars(args).items() if k not in NOT_OF_THE_MODEL}
    settings = json.loads(json.dumps(settings, default=str))
    settings["the content of the data"] = _digest(args)
    settings["the models that are set"] = model_variables()
    settings["the number of processes"] = os.environ.get("WORLD_SIZE", "1")

    store.replacements_used.clear()
    args.program, args.argv = flags.prog, argv
    args.selection = Selection(
        args.text_column, args.label_column, args.data_config, header=args.header
    )
    args.checkpoints = Path(f"{args.output.resolve()}.checkpoints")
    args.draft = args.checkpoints / "model"  # the model is made here, and moved when complete
    if is_writer():
        _check_output(args)
        _check_earlier_run(args, settings)
        if args.push_to_hub:
            publish.prepare(args.push_to_hub, args.public, _adapted_base(args))
        if args.overwrite and not args.resume and (args.checkpoints / _RECORD).is_file():
            shutil.rmtree(args.checkpoints)
        args.draft.mkdir(parents=True, exist_ok=True)
        (args.checkpoints / _RECORD).write_text(json.dumps(settings), "utf-8")
    return args


def provenance(args: argparse.Namespace, **measured: Any) -> dict[str, Any]:
    """The `training` part of a manifest. Of the environment, it has only what training read."""
    command = command_line(args.program, args.argv, store.replacements_used)
    record = {"command": command, "data": list(map(short_name, args.data))}
    if root := data_folder():  # a local copy can be split otherwise than the Hub's
        copies = [f"`{name}`" for name in args.data if name in REGISTRY and (root / name).is_dir()]
        if copies:
            record["note"] = f"`NLPDEMO_DATA_DIR` was set, to local copies of {', '.join(copies)}."
    return record | ({"terms": args.data_terms} if args.data_terms else {}) | measured


def finish(
    args: argparse.Namespace, manifest: Manifest, test: Callable[[Path], list[Score]]
) -> None:
    """Score the draft, move it to the output folder, and only then push it."""
    write_manifest(args.draft, manifest)
    _pin_base(args.draft)
    scores = [] if args.no_test else test(args.draft)
    record_scores(args.draft, scores)
    if scores:
        print(score_table(scores))
    _check_output(args)  # hours may have passed
    args.output.mkdir(parents=True, exist_ok=True)
    for file in model_files(args.output).values():
        file.unlink()
    for file in model_files(args.draft).values():
        shutil.move(file, args.output / file.name)
    shutil.rmtree(args.checkpoints)
    print(f"Saved the model in {args.output}")
    if args.push_to_hub:
        publish.push(args.output, args.push_to_hub, args.public, args.yes)


def as_script(main: Callable[[], None]) -> None:
    def resumable() -> None:
        try:
            main()
        except KeyboardInterrupt as stop:
            if not hasattr(stop, "__notes__"):  # a push has advice of its own
                stop.add_note("The same command with --resume continues from the last checkpoint.")
            raise

    os.environ[FLOAT32] = "1"  # a card's scores are those of its weights as they are saved
    exit_on_error(resumable)


def _obtainable(names: Iterable[str]) -> list[str]:
    """Some of our data is not on the Hub. A run that has no local copy goes on without it."""
    names, root = list(names), data_folder()

    def is_there(name: str) -> bool:
        source = REGISTRY[name].made_from or name
        if name in (*EVERYDAY.values(), *COMPOSED):
            return True
        return (root / source).is_dir() if root else bool(REGISTRY[name].hub_id)

    if not is_there(names[0]):  # the main one, whose reader will say where to get it
        return names
    if missing := [name for name in names if not is_there(name)]:
        print(f"Left out, for want of a copy in NLPDEMO_DATA_DIR: {', '.join(missing)}.")
    return [name for name in names if name not in missing]


def _pin_base(folder: Path) -> None:
    """An adapter fits only the weights that it was trained on, so it names their commit."""
    file = folder / store.ADAPTER_CONFIG
    if file.is_file() and (base := store.base_of(folder)) and base.hub_id:
        config = json.loads(file.read_text("utf-8")) | {"revision": store.locate(base).name}
        file.write_text(json.dumps(config, indent=2), "utf-8")


def _check_output(args: argparse.Namespace) -> None:
    above = next(folder for folder in args.output.resolve().parents if folder.exists())
    if not (above.is_dir() and os.access(above, os.W_OK)):
        raise InputError("unwritable_output", folder=above)
    if args.output.is_file() or any(args.output.glob("*")):
        if not (args.output / MANIFEST).is_file():
            raise InputError("output_not_a_model", folder=args.output)
        if not args.overwrite:
            raise InputError("output_exists", folder=args.output)


def _check_earlier_run(args: argparse.Namespace, settings: dict[str, Any]) -> None:
    record = args.checkpoints / _RECORD
    if args.resume:
        if not record.is_file():
            raise InputError("nothing_to_resume", folder=args.output)
        earlier = json.loads(record.read_text("utf-8"))
        if changed := [name for name, value in settings.items() if earlier.get(name) != value]:
            raise InputError("resume_differs", names=changed, file=record)
    elif any(path.is_file() and path != record for path in args.checkpoints.rglob("*")):
        if not record.is_file():
            raise InputError("output_not_a_model", folder=args.checkpoints)
        if not args.overwrite:
            raise InputError("checkpoints_exist", folder=args.checkpoints)


def _digest(args: argparse.Namespace) -> str:
    """Of the local data, since a run resumed on other rows would not be the same run."""
    digest, root = hashlib.sha256(), data_folder()
    paths = [Path(source) for source in args.data if source not in REGISTRY]
    paths += [root / source for source in args.data if root and source in REGISTRY]
    for path in paths:
        for file in filter(Path.is_file, [path, *sorted(path.glob("*"))]):
            with file.open("rb") as content:
                digest.update(hashlib.file_digest(content, "sha256").digest())
    return digest.hexdigest()


def _adapted_base(args: argparse.Namespace) -> str | None:
    """The model that the result will need beside it, unless it is going to be a whole one."""
    if getattr(args, "model", None) == "finished":
        return str(args.base_model) if args.base_model else None
    is_bert = getattr(args, "model", "bert") == "bert" and hasattr(args, "base_model")
    if not is_bert or (hasattr(args, "method") and not makes_adapter(args)):
        return None
    if args.base_model:
        return str(args.base_model)
    entry = store.configured(FILL_MASK.catalog_key("bert", args.language))
    return str(entry.hub_id or entry.folder)
