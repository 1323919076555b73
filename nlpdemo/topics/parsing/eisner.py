"""Eisner's algorithm: the dependency tree with the best total score and no crossing arcs.

It is CKY over two kinds of stretch, each with its head at one end. An open one has an arc from end
to end, and its dependent may still gain words. A closed one is its head and all that hangs from
that head on that side.
"""

import numpy as np

from nlpdemo.sequence.viterbi import Scores


def best_heads(scores: Scores) -> list[int]:
    """Each word's head, where `scores[word, head]` counts words from 1, and head 0 is the root."""
    arcs, size = scores[1:, 1:].T, len(scores) - 1
    # Each of these is indexed by the head, and then by the other end of the stretch.
    closed, opened = np.zeros((2, size, size))
    closed_at, opened_at = np.zeros((2, size, size), int)
    for length in range(1, size):
        left = np.arange(size - length)
        right, a, b = left + length, left[:, None], left[:, None] + length
        middles = a + np.arange(length)  # (stretches, ways to divide one)
        ways = closed[a, middles] + closed[b, middles + 1]
        for head, end in ((left, right), (right, left)):
            opened[head, end] = ways.max(1) + arcs[head, end]
            opened_at[head, end] = left + ways.argmax(1)
        for head, end, inner in ((left, right, middles + 1), (right, left, middles)):
            ways = opened[head[:, None], inner] + closed[inner, end[:, None]]
            closed[head, end], closed_at[head, end] = ways.max(1), inner[:, 0] + ways.argmax(1)

    root = int((scores[1:, 0] + closed[:, 0] + closed[:, -1]).argmax())
    heads, waiting = [0] * size, [(root, 0), (root, size - 1)]
    while waiting:
        top, edge = waiting.pop()
        if top != edge:
            word = int(closed_at[top, edge])
            heads[word], middle = top + 1, int(opened_at[top, word])
            waiting += [(word, edge), (min(top, word), middle), (max(top, word), middle + 1)]
    return heads
