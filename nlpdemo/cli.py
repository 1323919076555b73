"""The `nlpdemo` command."""

import argparse
import io
import os
import sys
from collections.abc import Callable, Sequence

from huggingface_hub import SpaceHardware

from nlpdemo import __version__, settings
from nlpdemo.data import classroom, wordnets
from nlpdemo.errors import NlpdemoError
from nlpdemo.hub.deploy import deploy
from nlpdemo.models import store
from nlpdemo.models.catalog import CATALOG
from nlpdemo.models.prefetch import prefetch


def main(argv: Sequence[str] | None = None) -> None:
    args = (flags := _parser()).parse_args(argv)
    if args.command and (args.room or args.password):
        flags.error(f"--room and --password are for serving the page, not for {args.command}")
    if args.room and args.host:
        flags.error("--room listens on every address, so it takes no --host")
    os.environ.update(args.model + getattr(args, "later_model", []))
    exit_on_error(lambda: _run(args))


def exit_on_error(command: Callable[[], None]) -> None:
    """A failure that has an explanation ends the program with that, and no traceback."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a log file on Windows may not be able to hold ρ
    try:
        command()
    except (NlpdemoError, KeyboardInterrupt) as error:
        message = f"error: {error}" if isinstance(error, NlpdemoError) else "Stopped."
        sys.exit("\n".join([message, *getattr(error, "__notes__", [])]))


def _parser() -> argparse.ArgumentParser:
    flags = argparse.ArgumentParser("nlpdemo", description="Serve the nlpdemo page.")
    flags.add_argument("--host", help="the address to listen on (default: 127.0.0.1)")
    flags.add_argument("--room", action="store_true", help="serve the room's network")
    flags.add_argument("--password", type=_password, help=f"or set {settings.PASSWORD}")
    flags.add_argument("--port", type=int, help="default: the first free port from 7860")
    flags.add_argument("--version", action="version", version=__version__)
    commands = flags.add_subparsers(dest="command", title="other commands")
    fetching = commands.add_parser("prefetch", help="download all that is needed to run offline")
    deploying = commands.add_parser("deploy", help="create or update a Hugging Face Space")
    add = deploying.add_argument
    add("space", metavar="USER/SPACE")
    add(
        "--hardware",
        choices=[hardware.value for hardware in SpaceHardware],
        metavar="NAME",
        help="such as cpu-basic; a free account needs zero-a10g",
    )
    add("--public", action="store_true", help="a new Space is otherwise private")
    add("--dry-run", action="store_true", help="list what would be sent, and send nothing")
    for parser in (flags, fetching, deploying):
        parser.add_argument(
            "--model",
            dest="model" if parser is flags else "later_model",  # or one would erase the other
            action="append",
            default=[],
            type=_model_setting,
            metavar="KEY=ID_OR_DIR",
            help=f"replace one of: {', '.join(CATALOG)}",
        )
    return flags


def _password(text: str) -> str:
    if not text:  # as from a shell variable that is not set
        raise argparse.ArgumentTypeError("is empty, which would leave the page open to all")
    return text


def _model_setting(text: str) -> tuple[str, str]:
    key, equals, source = text.partition("=")
    if not equals or key not in CATALOG:
        raise argparse.ArgumentTypeError(
            f"expected KEY=ID_OR_DIR, with KEY in {', '.join(CATALOG)}"
        )
    return settings.model_variable(key), source


def _run(args: argparse.Namespace) -> None:
    store.check_settings()
    if args.command == "deploy":
        deploy(args.space, args.hardware, args.public, args.dry_run)
    elif args.command == "prefetch":
        _prefetch()
    else:
        from nlpdemo.ui.shell import build, launch  # Gradio takes seconds to import

        os.environ.update({settings.PASSWORD: args.password} if args.password else {})
        launch(build(), args.host, args.port, for_room=args.room)


def _prefetch() -> None:
    failures = 0
    for number, (key, error) in enumerate(prefetch(), 1):
        print(f"[{number}/{len(CATALOG)}] {key}: {error or 'ready'}", flush=True)
        failures += bool(error)
    if failures:
        sys.exit(f"error: {failures} of the models could not be fetched.")
    missing = []
    for name in classroom.offered():
        try:
            print(f"{name}: {len(classroom.table(name).texts):,} rows", flush=True)
        except NlpdemoError as error:  # the Train tab has other data, so the app still works
            print(f"warning: {error}")
            missing.append(name)
    for wordnet in (wordnets.ENGLISH, wordnets.CHINESE):
        try:
            wordnets.locate(wordnet)
            print(f"{wordnet.title}: ready", flush=True)
        except NlpdemoError as error:  # only the Word senses tab needs them
            print(f"warning: {error}")
            missing.append(wordnet.title)
    gap = f", except to fetch {', '.join(missing)}" if missing else ""
    print(f"The app now needs no network{gap}.")
