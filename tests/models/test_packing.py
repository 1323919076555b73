import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from nlpdemo.models.packing import pack, pack_counts, to_levels, unpack, unpack_counts


@given(arrays(np.int8, array_shapes(min_dims=2, max_dims=2, min_side=0)))
def test_a_table_comes_back_as_it_was(table):
    np.testing.assert_array_equal(unpack(pack(table)), table, strict=True)


@given(st.lists(st.integers(0, 2**31 - 1)))
def test_counts_come_back_as_they_were(counts):
    assert unpack_counts(pack_counts(np.array(counts, np.int64))).tolist() == counts


def test_each_row_uses_all_its_levels():
    whole, scale = to_levels(np.array([[1.0, -4.0, 2.1], [0, 0, 0], [0.2, 0.1, 0]]), 4)
    assert whole.tolist() == [[1, -4, 2], [0, 0, 0], [4, 2, 0]]
    assert scale[[0, 2], 0].tolist() == [1, 0.05]
