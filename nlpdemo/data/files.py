"""A user's file as bytes or text, however it was saved."""

import bz2
import gzip
import io
import lzma
import math
import zlib
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import charset_normalizer

from nlpdemo import limits
from nlpdemo.errors import InputError

_ENCODINGS = ["ascii", "utf_8", "utf_16", "cp1252", "gb18030", "cp950"]  # a tie goes to the first
_JUDGED_BYTES = 4_000_000  # judging takes some 17 times as much memory
_COMPRESSED: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".xz": lzma.open, ".bz2": bz2.open}


@dataclass(frozen=True)
class File:
    """A file in memory, so that it can be read again once an upload has left the disk."""

    name: str
    content: bytes = field(repr=False)
    limited: bool = False  # it is held to the limits on an upload

    def unpacked(self) -> bytes:
        unpack = _COMPRESSED.get(Path(self.name).suffix.lower(), nullcontext)
        try:
            with unpack(io.BytesIO(self.content)) as stream:
                data: bytes = stream.read(limits.UNPACKED_BYTES + 1 if self.limited else -1)
        except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
            raise InputError("unreadable_file", name=self.name, cause=error) from error
        if self.limited:
            check_unpacked(len(data), self.name)
        return data

    def text(self) -> str:
        """Decompressed and decoded, with LF line ends."""
        data = self.unpacked()
        readings = charset_normalizer.from_bytes(
            data,
            steps=1,  # the library's five short samples can miss the only ’ in a file
            chunk_size=min(len(data), _JUDGED_BYTES),
            threshold=math.inf,
            cp_isolation=_ENCODINGS,
            preemptive_behaviour=False,  # "charset=gbk" in a text says nothing about the file
        )
        match = min(readings, key=lambda x: (_mess(x), _ENCODINGS.index(x.encoding)), default=None)
        if match is None or _mess(match) >= 0.2 or "\0" in (text := str(match)):
            raise InputError("not_a_text_file", name=self.name)
        return text.replace("\r\n", "\n").replace("\r", "\n")


def _mess(reading: charset_normalizer.CharsetMatch) -> float:
    """Valid UTF-8 is no accident. Ranked by tidiness alone, "ok👍" could lose to GBK's "ok馃憤"."""
    return 0 if "utf_8" in reading.could_be_from_charset else reading.chaos


def load(path: Path, limited: bool = False) -> File:
    try:
        if limited and path.stat().st_size > limits.UPLOAD_BYTES:
            raise too_large(path.name)
        return File(path.name, path.read_bytes(), limited)
    except OSError as error:
        cause = error.strerror  # without the server's path
        raise InputError("unreadable_file", name=path.name, cause=cause) from error


def pasted(text: str, name: str = "pasted.txt") -> File:
    return File(name, text.encode(), limited=True)


def read_text(path: Path, limited: bool = False) -> str:
    return load(path, limited).text()


def kind(path: Path) -> str:
    """The suffix under any compression: ".csv" for rows.csv.gz."""
    packed = path.suffix.lower() in _COMPRESSED
    return Path(path.stem if packed else path).suffix.lower()


def too_large(name: str) -> InputError:
    return InputError("file_too_large", name=name, megabytes=limits.UPLOAD_BYTES // 10**6)


def check_unpacked(size: int, name: str) -> None:
    if size > limits.UNPACKED_BYTES:
        raise InputError("unpacks_too_large", name=name, megabytes=limits.UNPACKED_BYTES // 10**6)
