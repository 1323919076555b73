"""Tables of numbers in few bytes. This needs no torch, so the models that need none can use it."""

import io
import zlib

import numpy as np
from numpy.typing import NDArray

Bytes = NDArray[np.uint8]


def to_levels(
    matrix: NDArray[np.floating], levels: int
) -> tuple[NDArray[np.int8], NDArray[np.floating]]:
    """Whole numbers from −levels to levels, and the scale of each row. Their product is near it."""
    scale = np.maximum(np.abs(matrix).max(axis=1, keepdims=True), 1e-12) / levels
    return np.ascontiguousarray((matrix / scale).round(), np.int8), scale


def pack(table: NDArray[np.int8] | Bytes) -> Bytes:
    """Compress it column by column, with no loss.

    The numbers in one column are alike in size, so one Huffman code suits them. Zip would also
    look for repeated stretches, which here are mere chance and cost more than they save.
    """
    file, packer = io.BytesIO(), zlib.compressobj(strategy=zlib.Z_RLE)
    np.save(file, np.asfortranarray(table))
    return np.frombuffer(packer.compress(file.getvalue()) + packer.flush(), np.uint8)


def unpack(packed: Bytes) -> NDArray[np.integer]:
    return np.ascontiguousarray(np.load(io.BytesIO(zlib.decompress(packed.data))))


def pack_counts(counts: NDArray[np.integer]) -> Bytes:
    """Each of a number's four bytes is a column. Most counts are small, so three are near empty."""
    return pack(counts.astype("<i4").reshape(-1, 1).view(np.uint8))


def unpack_counts(packed: Bytes) -> NDArray[np.int32]:
    return unpack(packed).view("<i4").ravel()
