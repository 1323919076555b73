"""One sentence decoded step by step: greedily, and by beam search."""

from collections.abc import Iterator
from dataclasses import dataclass

from nlpdemo.ui.core.jobs import Update
from nlpdemo.ui.core.view import Context, View
from nlpdemo.ui.tabs.translation.attempts import OTHER, T5, Directed


@dataclass(frozen=True)
class Form(Directed):
    model: str
    beams: int


def show(form: Form, context: Context) -> Iterator[Update]:
    job = form.begin(form.model if form.to == OTHER else T5)
    count = len(job.sources)
    place = context.place("sentence", count)
    job.sources = job.sources[place : place + 1]
    (greedy,), (searched,) = (job.finish(width).sentences for width in (1, form.beams))
    steps = job.beams(0)
    path = [next((i for i, beam in enumerate(step) if beam.won), None) for step in steps]
    shown = {"greedy": greedy, "searched": searched, "steps": steps, "path": path}
    yield {"decoded": context.t.render("decoding", place=place, count=count, **shown)}


VIEW = View("steps", 2, Form, show, ["decoded"], places=["sentence"])
