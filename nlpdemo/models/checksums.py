"""Finds the damaged files in the Hub's cache. A changed byte in the weights would load unnoticed.

A snapshot's file is a link to `blobs/HASH`, where HASH is the checksum that the Hub gave for it.
After a download through Xet that blob is itself a link, into a store that all repositories share.
The name there is Xet's own hash, which looks like a SHA-256 and is not one.
"""

import hashlib
import re
from collections.abc import Iterable
from pathlib import Path

_whole: set[tuple[Path, str, int, int]] = set()  # the files that this process has checked


def damaged(files: Iterable[Path]) -> list[Path]:
    """Where the system has no links, the cache keeps no checksums, and none is checked."""
    return [file for file in files if file.is_symlink() and file.is_file() and not _is_whole(file)]


def discard(file: Path) -> None:
    """Delete the bytes themselves, or the next download would link to them again."""
    file.resolve().unlink(missing_ok=True)
    file.unlink(missing_ok=True)


def _is_whole(file: Path) -> bool:
    checksum, status = file.readlink().name, file.stat()
    identity = (file.resolve(), checksum, status.st_size, status.st_mtime_ns)
    if identity in _whole or not re.fullmatch(r"[0-9a-f]{40}|[0-9a-f]{64}", checksum):
        return True
    # A large file's hash is of its bytes alone. Git puts a header before those of a small one.
    algorithm = "sha256" if len(checksum) == 64 else "sha1"
    for header in (b"", b"blob %d\0" % status.st_size):
        with file.open("rb") as content:
            digest = hashlib.file_digest(content, hashlib.new(algorithm, header).copy)
        if digest.hexdigest() == checksum:
            _whole.add(identity)
            return True
    return False
