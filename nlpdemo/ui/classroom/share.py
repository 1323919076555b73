"""A tab's inputs and the place in its result as a link: ?s=2.<state>. The server keeps nothing.

The state is JSON, deflated against the dictionary in share-1.txt, in URL-safe base64.
That file holds the usual settings, so they cost next to nothing. It must never change.
Version 1 is the same without the place.
"""

import base64
import json
import zlib
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import segno

from nlpdemo import limits
from nlpdemo.errors import InputError
from nlpdemo.text.language import LANGUAGES

PARAMETER = "s"
VERSION = "2"
_READ = ("1", VERSION)
_DICTIONARY = (Path(__file__).parent / "share-1.txt").read_bytes()
_MOST_BYTES = 1_000_000  # unpacked


@dataclass(frozen=True)
class Shared:
    tab: str
    language: str  # the interface's
    fields: dict[str, Any]
    place: dict[str, Any] = field(default_factory=dict)  # what has been clicked in the result


def link(address: str, shared: Shared) -> str:
    state = json.dumps(asdict(shared), ensure_ascii=False, separators=(",", ":")).encode()
    packer = zlib.compressobj(9, zdict=_DICTIONARY)
    packed = base64.urlsafe_b64encode(packer.compress(state) + packer.flush()).decode().rstrip("=")
    whole = f"{address}?{PARAMETER}={VERSION}.{packed}"
    if len(whole) > limits.LINK_CHARACTERS or len(state) > _MOST_BYTES:
        raise InputError("link_too_long", length=len(whole), most=limits.LINK_CHARACTERS)
    return whole


def read(parameter: str) -> Shared:
    version, _, packed = parameter.partition(".")
    if version not in _READ and version.isdecimal():
        raise InputError("newer_link")
    unpacker = zlib.decompressobj(zdict=_DICTIONARY)
    try:
        data = base64.urlsafe_b64decode(packed[: limits.LINK_CHARACTERS] + "==")
        state = unpacker.decompress(data, _MOST_BYTES).decode()
        shared = Shared(**json.loads(state))
        # It may hold no half of a character, and no NaN.
        json.dumps(asdict(shared), ensure_ascii=False, allow_nan=False).encode()
    except (ValueError, TypeError, RecursionError, zlib.error):
        raise InputError("broken_link") from None
    whole = unpacker.eof and version in _READ and shared.language in LANGUAGES
    kinds = type(shared.tab), type(shared.fields), type(shared.place)
    if not whole or kinds != (str, dict, dict):
        raise InputError("broken_link")
    return shared


def qr_code(address: str) -> str:
    """As a data URL. Black on white in either theme, as some phones read nothing else."""
    return str(segno.make_qr(address, error="l").svg_data_uri(light="white", omitsize=True))
