"""A user's file as bytes or text, however it was saved."""

import bz2
import gzip
import lzma
import math
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import charset_normalizer

from nlpdemo import limits
from nlpdemo.errors import InputError

_ENCODINGS = ["utf_8", "utf_16", "gb18030", "cp1252"]
_COMPRESSED: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".xz": lzma.open, ".bz2": bz2.open}


def kind(path: Path) -> str:
    """The suffix under any compression: ".csv" for rows.csv.gz."""
    packed = path.suffix.lower() in _COMPRESSED
    return Path(path.stem if packed else path).suffix.lower()


def read_bytes(path: Path, limited: bool = False) -> bytes:
    """The file's content, decompressed. `limited` holds it to the limits on an upload."""
    try:
        if limited and path.stat().st_size > limits.UPLOAD_BYTES:
            raise too_large(path.name)
        with _COMPRESSED.get(path.suffix.lower(), open)(path, "rb") as file:
            data: bytes = file.read(limits.UNPACKED_BYTES + 1 if limited else -1)
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or error  # without the server's path
        raise InputError("unreadable_file", name=path.name, cause=cause) from error
    if limited:
        check_unpacked(len(data), path.name)
    return data


def too_large(name: str) -> InputError:
    return InputError("file_too_large", name=name, megabytes=limits.UPLOAD_BYTES // 10**6)


def check_unpacked(size: int, name: str) -> None:
    if size > limits.UNPACKED_BYTES:
        raise InputError("unpacks_too_large", name=name, megabytes=limits.UNPACKED_BYTES // 10**6)


def read_text(path: Path, limited: bool = False) -> str:
    """The file's text, decompressed and decoded, with LF line ends."""
    data = read_bytes(path, limited)
    readings = charset_normalizer.from_bytes(data, cp_isolation=_ENCODINGS, threshold=math.inf)
    # Valid UTF-8 is no accident. Ranked by tidiness alone, "ok👍" would lose to GBK's "ok馃憤".
    utf_8 = [reading for reading in readings if "utf_8" in reading.could_be_from_charset]
    match = min(utf_8 or [reading for reading in readings if reading.chaos < 0.2], default=None)
    if match is None or "\0" in (text := str(match)):
        raise InputError("not_a_text_file", name=path.name)
    return text.replace("\r\n", "\n").replace("\r", "\n")
