"""Errors that carry a code and its details, so that each reader gets them in their language."""

import errno
import tomllib
from functools import cache
from pathlib import Path


@cache
def messages() -> dict[str, dict[str, str]]:
    """Each error code's message template, by language."""
    tables = (Path(__file__).parent / "messages").glob("*.toml")
    return {k: v for file in tables for k, v in tomllib.loads(file.read_text("utf-8")).items()}


def is_full_disk(error: BaseException) -> bool:
    """Native libraries give only the system's words for it."""
    return getattr(error, "errno", 0) in (errno.ENOSPC, errno.EDQUOT) or "No space left" in str(
        error
    )


class NlpdemoError(Exception):
    """A failure that can be explained to whoever caused it. `str()` gives it in English."""

    def __init__(self, code: str, **details: object) -> None:
        super().__init__(code)
        self.code = code
        self.details = details

    def message(self, language: str) -> str:
        comma = "、" if language == "zh" else ", "
        details = {k: comma.join(v) if isinstance(v, list) else v for k, v in self.details.items()}
        return messages()[self.code][language].format(**details)

    def __str__(self) -> str:
        return self.message("en")


class InputError(NlpdemoError, ValueError):
    """The caller's text, file or option cannot be used."""


class ModelError(NlpdemoError):
    """A model cannot be found, downloaded or used for this task."""


class HubError(NlpdemoError):
    """The Hugging Face Hub refused an upload, or did not answer."""
