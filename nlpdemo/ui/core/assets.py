"""The core, each tab and the classroom keep their templates, words and styles beside their code."""

from pathlib import Path

UI = Path(__file__).parent.parent


def find(pattern: str) -> list[Path]:
    """In the order of a style sheet's cascade: what comes later may override."""
    owners = ("core", "tabs/*", "classroom")
    return [path for owner in owners for path in sorted(UI.glob(f"{owner}/{pattern}"))]
