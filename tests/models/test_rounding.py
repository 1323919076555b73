import zlib

import pytest
import torch

from nlpdemo.models.rounding import on_grid


@pytest.fixture
def matrix():
    """Its rows differ a thousandfold in size, and the first is all zeros."""
    sizes = torch.linspace(0, 1, 200)[:, None] ** 1.3
    return torch.randn(200, 256, generator=torch.Generator().manual_seed(0)) * sizes


@pytest.mark.parametrize("levels", [63, 15])
def test_a_grid_is_as_fine_as_each_row_needs(matrix, levels):
    rounded = on_grid(matrix, levels)
    assert rounded.dtype == torch.float16
    assert ((rounded - matrix).abs().amax(1) <= matrix.abs().amax(1) / levels).all()
    assert max(len(row.unique()) for row in rounded) <= 2 * levels + 1
    assert on_grid(rounded, levels).equal(rounded)


def test_a_grid_compresses_well(matrix):
    coarse, plain = (zlib.compress(x.numpy().tobytes()) for x in (on_grid(matrix), matrix.half()))
    assert len(coarse) < 0.6 * len(plain)


def test_what_is_small_or_no_matrix_is_only_cast(matrix):
    for values in matrix[:4], matrix.ravel(), matrix[None]:
        assert on_grid(values).equal(values.half())
