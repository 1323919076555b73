"""A tab's inputs and the place in its result as a link: ?s=2.<state>. The server keeps nothing.

The state is JSON, deflated against the dictionary in share-2.txt and share-1.txt, in URL-safe
base64. Those files hold the usual settings and the long examples, so they cost next to nothing.
They must never change. Version 1 has no place, and uses only its own file.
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
_FIRST, _SECOND = (Path(__file__).with_name(f"share-{x}.txt").read_bytes() for x in (1, 2))
_DICTIONARIES = {"1": _FIRST, VERSION: _SECOND + _FIRST}
_MOST_BYTES = 1_000_000  # unpacked


@dataclass(frozen=True)
class Shared:
    tab: str
    language: str  # the interface's
    fields: dict[str, Any]
    place: dict[str, Any] = field(default_factory=dict)  # what has been clicked in the result


def link(address: str, shared: Shared) -> str:
    state = json.dumps(asdict(shared), ensure_ascii=False, separators=(",", ":")).encode()
    packer = zlib.compressobj(9, zdict=_DICTIONARIES[VERSION])
    packed = base64.urlsafe_b64encode(packer.compress(state) + packer.flush()).decode().rstrip("=")
    whole = f"{address}?{PARAMETER}={VERSION}.{packed}"
    if len(whole) > limits.LINK_CHARACTERS or len(state) > _MOST_BYTES:
        raise InputError("link_too_long", length=len(whole), most=limits.LINK_CHARACTERS)
    return whole


def read(parameter: str) -> Shared:
    version, _, packed = parameter.partition(".")
    if version not in _DICTIONARIES:
        raise InputError("newer_link" if version.isdecimal() else "broken_link")
    unpacker = zlib.decompressobj(zdict=_DICTIONARIES[version])
    try:
        data = base64.urlsafe_b64decode(packed[: limits.LINK_CHARACTERS] + "==")
        state = unpacker.decompress(data, _MOST_BYTES).decode()
        shared = Shared(**json.loads(state))
        # It may hold no half of a character, and no NaN.
        json.dumps(asdict(shared), ensure_ascii=False, allow_nan=False).encode()
    except (ValueError, TypeError, RecursionError, zlib.error):
        raise InputError("broken_link") from None
    whole = unpacker.eof and shared.language in LANGUAGES
    kinds = type(shared.tab), type(shared.fields), type(shared.place)
    if not whole or kinds != (str, dict, dict):
        raise InputError("broken_link")
    return shared


def qr_code(address: str) -> str:
    """As a data URL. Black on white in either theme, as some phones read nothing else."""
    return str(segno.make_qr(address, error="l").svg_data_uri(light="white", omitsize=True))
