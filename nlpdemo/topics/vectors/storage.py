"""Word vectors on disk: a word a line, and about four bits for each number."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file, save_file

from nlpdemo.models.folder import NGRAMS, WEIGHTS, read_vocabulary, write_vocabulary
from nlpdemo.models.packing import Bytes, pack, to_levels, unpack

Matrix = NDArray[np.floating]
Named = tuple[list[str], Matrix]  # a name for each row

# Using a quarter of a byte's range moves a cosine by about 0.003, and packs a quarter smaller.
LEVELS = 31


def unit(vectors: Matrix) -> Matrix:
    """Scale each vector to length 1, so that a dot product is a cosine."""
    lengths: Matrix = np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)
    return vectors / lengths


def centre(vectors: Matrix) -> Matrix:
    """Remove the direction that all words share, so that unrelated ones have a cosine near 0."""
    return unit(unit(vectors) - unit(vectors).mean(axis=0))


def write_vectors(
    folder: Path, words: list[str], vectors: Matrix, ngrams: Named | None = None
) -> None:
    """Only a word's direction is kept. Character n-grams are added up, so their lengths matter."""
    tensors = {"vectors": _pack(vectors)}
    if ngrams:
        lengths = np.linalg.norm(ngrams[1], axis=1, keepdims=True).astype(np.float16)
        tensors |= {"ngrams": _pack(ngrams[1]), "ngram_lengths": lengths}
        write_vocabulary(folder, ngrams[0], NGRAMS)
    save_file(tensors, folder / WEIGHTS)
    write_vocabulary(folder, words)


def read_vectors(folder: Path) -> tuple[list[str], Matrix, Named | None]:
    """The words, commonest first, their unit vectors, and any character n-grams with theirs."""
    tensors, ngrams = load_file(folder / WEIGHTS), None
    if "ngrams" in tensors:
        scaled = _directions(tensors["ngrams"]) * tensors["ngram_lengths"]
        ngrams = read_vocabulary(folder, NGRAMS), scaled
    return read_vocabulary(folder), _directions(tensors["vectors"]), ngrams


def _pack(vectors: Matrix) -> Bytes:
    return pack(to_levels(vectors, LEVELS)[0])


def _directions(stored: NDArray[np.integer]) -> Matrix:
    """Release 0.1.0 stored the matrix itself, not packed."""
    is_packed = stored.ndim == 1
    return unit((unpack(stored.view(np.uint8)) if is_packed else stored).astype(np.float32))
