"""A user's text file, however it was saved."""

import bz2
import gzip
import lzma
import zlib
from collections.abc import Callable
from pathlib import Path

import charset_normalizer

from nlpdemo.errors import InputError

_ENCODINGS = ["utf_8", "utf_16", "gb18030", "cp1252"]
DECOMPRESSORS: dict[str, Callable[[bytes], bytes]] = {
    ".gz": gzip.decompress,
    ".xz": lzma.decompress,
    ".bz2": bz2.decompress,
}


def read_text(path: Path) -> str:
    """The file's text, decompressed and decoded, with LF line ends."""
    try:
        data = DECOMPRESSORS.get(path.suffix.lower(), bytes)(path.read_bytes())
    except (OSError, EOFError, ValueError, lzma.LZMAError, zlib.error) as error:
        raise InputError("unreadable_file", name=path.name, cause=error) from error
    match = charset_normalizer.from_bytes(data, cp_isolation=_ENCODINGS).best()
    if match is None:
        raise InputError("not_a_text_file", name=path.name)
    return str(match).replace("\r\n", "\n").replace("\r", "\n")
