"""GPT-2 spells each of the 256 bytes with a printable letter: a space is Ġ, and 猫 is çĮ«."""

_PRINTABLE = [*range(0x21, 0x7F), *range(0xA1, 0xAD), *range(0xAE, 0x100)]
_OTHERS = [byte for byte in range(256) if byte not in _PRINTABLE]
_BYTE = {chr(byte): byte for byte in _PRINTABLE} | {chr(256 + i): b for i, b in enumerate(_OTHERS)}


def piece_bytes(piece: str) -> bytes:
    return bytes(_BYTE[letter] for letter in piece)


def spell(data: bytes) -> tuple[str, bool]:
    """The text of some bytes and True; or, where they are not whole characters, hex and False."""
    try:
        return data.decode(), True
    except UnicodeDecodeError:
        return data.hex(" ").upper(), False
