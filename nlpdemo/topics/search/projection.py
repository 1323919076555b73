"""Passages on a flat map around a query.

A projection can put a far passage beside the query. Here the distance from the centre is exact,
and only the direction is projected.
"""

import numpy as np

from nlpdemo.models.engines.protocol import Array


def directions(query: Array, passages: Array) -> Array:
    """An angle for each passage, by principal components, with the query taken out."""
    rest = passages - np.outer(passages @ query, query)
    rest = rest - rest.mean(axis=0)
    left, sizes, _ = np.linalg.svd(rest, full_matrices=False)
    points = np.pad(left * sizes, [(0, 0), (0, 1)])[:, :2]
    points *= np.where(points[0] < 0, -1, 1)  # an axis has no sign of its own: fix one
    angles: Array = np.arctan2(points[:, 1], points[:, 0])
    return angles
