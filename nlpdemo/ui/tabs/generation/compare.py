"""All the models of a language continue one prompt side by side."""

from collections.abc import Iterator
from typing import Any

from nlpdemo.errors import NlpdemoError
from nlpdemo.topics.generation import decoding
from nlpdemo.topics.generation.loading import NEURAL
from nlpdemo.ui.tabs.generation.drawing import view
from nlpdemo.ui.tabs.generation.request import Parts, Request, SampledPrompt

COMPARED_CANDIDATES = 5


def draw(request: Request[SampledPrompt]) -> Iterator[Parts]:
    """Each model gets the same prompt, filters and seed."""
    columns: list[dict[str, Any]] = []
    shown = {
        "prompt": request.prompt,
        "seed": request.seed,
        "sampling": request.sampling,
    }
    names = ("ngram", *NEURAL[request.language])
    request.stories = len(names)
    for number, name in enumerate(names):
        try:
            writer = request.writer(name)
            upcoming = decoding.next_tokens(
                writer.model, request.prompt, COMPARED_CANDIDATES, request.sampling, request.length
            )
        except NlpdemoError as error:  # the others may still have an answer
            columns = [*columns, {"model": name, "error": error}]
            request.reach(number + 1, None)
            yield {"wide": ("continuations", shown | {"columns": columns})}
            continue
        column = {"model": name, "about": request.about(writer), "upcoming": upcoming}
        counts = request.counts(writer, upcoming)
        for story in request.stream(writer, number):
            columns = [*columns[:number], column | {"story": story}]
            yield {"wide": ("continuations", shown | {"columns": columns})} | counts
            counts = {}


VIEW = view("compare", 2, SampledPrompt, draw, outputs=["wide", "counts"])
