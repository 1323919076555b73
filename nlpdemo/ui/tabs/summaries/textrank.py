"""TextRank's graph, its scores round by round, and the arithmetic of one of them."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from nlpdemo.topics.summaries.extractive import best_first
from nlpdemo.topics.summaries.textrank import DAMPING, TOLERANCE
from nlpdemo.ui.core.jobs import Update
from nlpdemo.ui.core.view import Context, View
from nlpdemo.ui.tabs.summaries.attempts import Article

MOST_NODES = 16  # more would touch one another
RADIUS = 42  # this and a node's place are percentages of the drawing's width


@dataclass(frozen=True)
class Node:
    sentence: int
    x: float
    y: float


def show(form: Article, context: Context) -> Iterator[Update]:
    made = form.extract("textrank")
    graph = made.graph
    assert graph
    order = best_first(graph.rounds[-1])
    now = context.place("round", len(graph.rounds), len(graph.rounds) - 1)
    opened = context.place("sentence", len(order), order[0])
    others = [sentence for sentence in order if sentence != opened]
    drawn = context.t.render(
        "summaries_textrank",
        made=made,
        now=now,
        opened=opened,
        nodes=on_a_circle(sorted([opened, *others[: MOST_NODES - 1]])),
        moved=graph.moved(now) if now else None,
        votes=graph.votes(opened, max(now, 1)),
        damping=DAMPING,
        tolerance=TOLERANCE,
    )
    yield {"ranked": drawn}


def on_a_circle(sentences: list[int]) -> list[Node]:
    """Clockwise from the top, in the article's order."""
    angles = (math.tau * place / len(sentences) for place in range(len(sentences)))
    return [
        Node(sentence, round(50 + RADIUS * math.sin(x), 1), round(50 - RADIUS * math.cos(x), 1))
        for sentence, x in zip(sentences, angles, strict=True)
    ]


VIEW = View("textrank", 2, Article, show, ["ranked"], places=["round", "sentence"])
