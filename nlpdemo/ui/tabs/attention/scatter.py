"""Where the dots of a small scatter plot go, and where their numbers go so that none overlap."""

from dataclasses import dataclass

import numpy as np

from nlpdemo.topics.attention.heads import Array

SIZE = np.array([300, 280])  # of the plot, in the units of its SVG
LABEL = 10  # a label's radius
DOT = 4
_MARGIN = 34
_TURNS = np.exp(2j * np.pi * np.arange(24) / 24)
_AROUND = np.outer(np.arange(LABEL + DOT + 3, SIZE.min() / 2, 4), _TURNS).ravel()  # nearest first


@dataclass(frozen=True)
class Mark:
    dot: complex  # x + yj, as is the centre of its label
    label: complex


def lay_out(points: Array) -> list[Mark]:
    """Both axes have one scale, so distances are true. A dot never moves to make room."""
    low, high = points.min(axis=0), points.max(axis=0)
    scale = ((SIZE - 2 * _MARGIN) / np.maximum(high - low, 1e-3)).min()
    dots = (SIZE / 2 + (points - (low + high) / 2) * scale) @ [1, 1j]
    labels: list[complex] = []
    for dot in dots:
        spots = dot + _AROUND
        edge = np.min([spots.real, spots.imag, SIZE[0] - spots.real, SIZE[1] - spots.imag], axis=0)
        free = (edge > LABEL) & (_nearest(spots, dots) > LABEL + DOT + 2)
        free &= _nearest(spots, np.array(labels)) > 2 * LABEL + 2
        # Among equally near spots, the one furthest from the other dots is the least ambiguous.
        crowding = (1 / np.abs(spots[:, None] - dots).clip(1)).sum(axis=1)
        labels.append(spots[np.where(free, np.abs(_AROUND) + crowding, np.inf).argmin()])
    return [Mark(complex(dot), complex(label)) for dot, label in zip(dots, labels, strict=True)]


def _nearest(spots: Array, others: Array) -> Array:
    distances: Array = np.abs(spots[:, None] - others).min(axis=1, initial=np.inf)
    return distances
