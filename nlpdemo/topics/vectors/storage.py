"""Word vectors on disk: a word a line, and one byte for each number."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file, save_file

from nlpdemo.models.folder import WEIGHTS, read_vocabulary, write_vocabulary

Matrix = NDArray[np.floating]


def unit(vectors: Matrix) -> Matrix:
    """Scale each vector to length 1, so that a dot product is a cosine."""
    lengths: Matrix = np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)
    return vectors / lengths


def write_vectors(folder: Path, words: list[str], vectors: Matrix) -> None:
    """Only directions are kept, so each row is stretched to fill the range of a byte."""
    stretched = vectors * 127 / np.abs(vectors).max(axis=1, keepdims=True)
    save_file({"vectors": np.ascontiguousarray(stretched.round(), np.int8)}, folder / WEIGHTS)
    write_vocabulary(folder, words)


def read_vectors(folder: Path) -> tuple[list[str], Matrix]:
    """The words, commonest first, and their unit vectors."""
    return read_vocabulary(folder), unit(load_file(folder / WEIGHTS)["vectors"].astype(np.float32))
