from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from nlpdemo.models.windows import windows


@given(st.integers(0, 3000), st.integers(41, 512), st.integers(0, 40))
def test_windows_fit_cover_everything_and_overlap_as_asked(length, size, overlap):
    parts = windows(length, size, overlap)
    assert (parts[0].start, parts[-1].stop) == (0, length)
    assert all(a.stop - b.start == overlap for a, b in pairwise(parts))
    assert max(map(len, parts)) <= min(size, min(map(len, parts)) + 1)
