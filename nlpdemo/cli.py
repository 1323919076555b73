"""The `nlpdemo` command."""

import argparse
from collections.abc import Sequence

from nlpdemo import __version__


def main(argv: Sequence[str] | None = None) -> None:
    flags = argparse.ArgumentParser("nlpdemo", description="Serve the nlpdemo page.")
    flags.add_argument("--host", help="the address to listen on (default: 127.0.0.1)")
    flags.add_argument("--port", type=int, help="default: the first free port from 7860")
    flags.add_argument("--version", action="version", version=__version__)
    args = flags.parse_args(argv)

    from nlpdemo.ui.shell import build, launch  # Gradio takes seconds to import; --help need not

    launch(build(), args.host, args.port)
