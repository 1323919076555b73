"""Push a model folder to the Hugging Face Hub, or all the models that ship with the app."""

import argparse
import shlex
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from finetune.card import for_hub, pages
from nlpdemo.cli import exit_on_error
from nlpdemo.errors import HubError, InputError, ModelError
from nlpdemo.hub import repositories
from nlpdemo.models import download, store
from nlpdemo.models.catalog import CATALOG, SHIPPED
from nlpdemo.models.folder import (
    CARD,
    MANIFEST,
    model_files,
    read_manifest,
    read_scores,
)
from nlpdemo.text.files import read_text

PROGRAM = "python -m finetune.publish"


def prepare(repo_id: str, public: bool, base: str | None = None) -> Any:
    """Make sure that a push can succeed. `base` is the model that an adapter is for."""
    if base and (entry := store.entry_for(base)) is None:
        raise InputError("unknown_base_model", name=base)
    if base and entry and entry.folder:
        raise InputError("local_base_model", base=base)
    existing = repositories.prepare(repo_id, "model", public)
    if existing and not existing.private and not public:
        raise HubError("already_public", name=repo_id)
    return existing


def push(folder: Path, repo_id: str, public: bool) -> None:
    if not (manifest := folder.is_dir() and store.load(store.folder_entry(folder), read_manifest)):
        raise InputError("not_a_model_folder", folder=folder)
    files: dict[str, Path | bytes] = dict(model_files(folder))
    # A folder from the Train tab has no card yet.
    texts = (
        {CARD: read_text(folder / CARD)} if CARD in files else pages(manifest, read_scores(folder))
    )
    files |= {name: for_hub(text, repo_id).encode() for name, text in texts.items()}
    base = manifest.config["base_model"] if manifest.architecture == "lora" else None
    try:
        existing = prepare(repo_id, public, base)
        repositories.commit(repo_id, "model", files, existing, public)
    except (HubError, KeyboardInterrupt) as error:
        retry = shlex.join([folder.as_posix(), repo_id, *(["--public"] if public else [])])
        error.add_note(f"The model is safe in {folder}. To push it, run:\n  {PROGRAM} {retry}")
        raise
    print(f"Pushed, {'public' if public else 'private'}: {repositories.address(repo_id)}")
    if download.cached(repo_id):  # or this machine would go on using the earlier model
        with suppress(ModelError):
            download.download(repo_id)


def push_all(user: str, public: bool) -> None:
    for key in CATALOG:
        if (SHIPPED / key / MANIFEST).is_file():
            try:
                push(SHIPPED / key, f"{user}/nlpdemo-{key}", public)
            except (HubError, KeyboardInterrupt) as error:
                retry = f"{PROGRAM} --all {user}{' --public' * public}"
                error.__notes__ = [f"To push the rest, run:\n  {retry}"]
                raise


def main(argv: Sequence[str] | None = None) -> None:
    usage = f"{PROGRAM} (FOLDER USER/NAME | --all USER) [--public]"
    flags = argparse.ArgumentParser(PROGRAM, usage, __doc__)
    flags.add_argument("folder", nargs="?", type=Path, metavar="FOLDER")
    flags.add_argument("repository", nargs="?", metavar="USER/NAME")
    flags.add_argument("--all", metavar="USER", help="each shipped model, as USER/nlpdemo-KEY")
    flags.add_argument("--public", action="store_true", help="a repository is otherwise private")
    args = flags.parse_args(argv)
    if args.all and not args.folder:
        push_all(args.all, args.public)
    elif args.repository and not args.all:
        push(args.folder, args.repository, args.public)
    else:
        flags.error("give either a folder and a Hub id, or --all")


if __name__ == "__main__":
    exit_on_error(main)
