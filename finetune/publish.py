"""Push a model folder to the Hugging Face Hub, or all the models that ship with the app."""

import argparse
import shlex
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from finetune.common.card import for_hub, pages
from finetune.common.flags import YES_HELP
from nlpdemo.cli import exit_on_error
from nlpdemo.data.files import read_text
from nlpdemo.errors import HubError, InputError, ModelError
from nlpdemo.hub import repositories
from nlpdemo.models import download, mirror, store
from nlpdemo.models.catalog import FOLDERS, SHIPPED
from nlpdemo.models.folder import (
    CARD,
    MANIFEST,
    model_files,
    read_manifest,
    read_scores,
)

PROGRAM = "python -m finetune.publish"

_BASELINES = {"majority": "always giving the commonest label", "tfidf": "TF-IDF"}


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


def shortfalls(folder: Path) -> list[str]:
    """A sentence for each baseline that beats the model, on any of its test sets."""
    return [
        f"On {score.dataset} its {score.metric} is {score.value:.2%}, and {name} gets {theirs:.2%}."
        for score in read_scores(folder)
        for key, name in _BASELINES.items()
        if key in score.details and score.value < (theirs := score.details[key][score.metric])
    ]


def approved(folder: Path) -> bool:
    """Whether the model is as good as its baselines, or someone at a terminal wants it pushed."""
    if not (found := shortfalls(folder)):
        return True
    print(f"The model in {folder} scores below a baseline.", *found, sep="\n  ", flush=True)
    try:
        at_a_terminal = sys.stdin is not None and sys.stdin.isatty()
        return at_a_terminal and input("Push it anyway? [y/N] ").strip().lower() in ("y", "yes")
    except EOFError:
        return False


def push(folder: Path, repo_id: str, public: bool, yes: bool = False) -> None:
    """`yes` pushes a model that scores below a baseline without asking."""
    if not (manifest := folder.is_dir() and store.load(store.folder_entry(folder), read_manifest)):
        raise InputError("not_a_model_folder", folder=folder)
    files: dict[str, Path | bytes] = dict(model_files(folder))
    # A folder from the Train tab has no card yet.
    texts = (
        {CARD: read_text(folder / CARD)} if CARD in files else pages(manifest, read_scores(folder))
    )
    files |= {name: for_hub(text, repo_id).encode() for name, text in texts.items()}
    base = manifest.config["base_model"] if manifest.architecture in store.NEED_A_BASE else None
    repositories.check_id(repo_id)
    try:
        if not (yes or approved(folder)):
            raise HubError("below_baseline", names=[folder.resolve().name])
        existing = prepare(repo_id, public, base)
        repositories.commit(repo_id, "model", files, existing, public)
    except (HubError, KeyboardInterrupt) as error:
        declined = isinstance(error, HubError) and error.code == "below_baseline"
        retry = _command([folder.as_posix(), repo_id], public, yes or declined)
        error.add_note(f"The model is safe in {folder}. To push it, run:\n  {retry}")
        raise
    print(f"Pushed, {'public' if public else 'private'}: {repositories.address(repo_id)}")
    if download.cached(repo_id):  # or this machine would go on using the earlier model
        with suppress(ModelError):
            download.download(repo_id, client=mirror.hub_client())


def push_all(user: str, public: bool, yes: bool = False) -> None:
    """Every question comes before the first upload. A model that is held back stops no other."""
    keys = [key for key in FOLDERS if (SHIPPED / key / MANIFEST).is_file()]
    held_back = [key for key in keys if not (yes or approved(SHIPPED / key))]
    try:
        for key in keys:
            if key not in held_back:
                push(SHIPPED / key, f"{user}/nlpdemo-{key}", public, yes=True)
    except (HubError, KeyboardInterrupt) as error:
        causes = getattr(error, "__notes__", [])[:-1]  # the last is how to push that one model
        retry = _command(["--all", user], public, yes)
        error.__notes__ = [*causes, f"To push the rest, run:\n  {retry}"]
        raise
    if held_back:
        raise HubError("below_baseline", names=held_back)


def _command(words: list[str], public: bool, yes: bool) -> str:
    return f"{PROGRAM} {shlex.join(words)}{' --public' * public}{' --yes' * yes}"


def main(argv: Sequence[str] | None = None) -> None:
    usage = f"{PROGRAM} (FOLDER USER/NAME | --all USER) [--public] [--yes]"
    flags = argparse.ArgumentParser(PROGRAM, usage, __doc__)
    flags.add_argument("folder", nargs="?", type=Path, metavar="FOLDER")
    flags.add_argument("repository", nargs="?", metavar="USER/NAME")
    flags.add_argument("--all", metavar="USER", help="each shipped model, as USER/nlpdemo-KEY")
    flags.add_argument("--public", action="store_true", help="a repository is otherwise private")
    flags.add_argument("--yes", action="store_true", help=YES_HELP)
    args = flags.parse_args(argv)
    if args.all and not args.folder:
        push_all(args.all, args.public, args.yes)
    elif args.repository and not args.all:
        push(args.folder, args.repository, args.public, args.yes)
    else:
        flags.error("give either a folder and a Hub id, or --all")


if __name__ == "__main__":
    exit_on_error(main)
