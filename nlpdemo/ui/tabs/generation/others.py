"""The tab's second views: models side by side, surprise, beam search, and rules against a model."""

from collections.abc import Iterator
from typing import Any

from nlpdemo.errors import NlpdemoError
from nlpdemo.topics.generation import chatbot, decoding
from nlpdemo.topics.generation.beams import search, winning_places
from nlpdemo.topics.generation.loading import NEURAL, Writer
from nlpdemo.topics.generation.surprise import score_text
from nlpdemo.ui.tabs.generation.request import Parts, Request

COMPARED_CANDIDATES = 5
SHOWN_TOKENS = 1000


def compare(request: Request) -> Iterator[Parts]:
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
        for story in _stream(request, writer, number):
            columns = [*columns[:number], column | {"story": story}]
            yield {"wide": ("continuations", shown | {"columns": columns})} | counts
            counts = {}


def surprise(request: Request) -> Iterator[Parts]:
    writer = request.writer()
    result = score_text(writer.model, request.prompt)
    shown = {"about": request.about(writer), "most": SHOWN_TOKENS}
    yield {"wide": ("surprise", shown | {"result": result})}


def beams(request: Request) -> Iterator[Parts]:
    writer, form = request.writer(), request.form
    steps = search(writer.model, request.prompt, form.width, form.depth)
    (greedy,) = search(writer.model, request.prompt, 1, form.depth)[-1]
    _, trimmed = decoding.fit_prompt(writer.model, request.prompt, int(form.depth))
    shown = {"about": request.about(writer), "prompt": request.prompt, "trimmed": trimmed}
    yield {
        "wide": ("beams", shown | {"steps": steps, "path": winning_places(steps), "greedy": greedy})
    }


def chat(request: Request) -> Iterator[Parts]:
    fired = chatbot.matches(chatbot.read_rules(request.form.rules or []), request.prompt)
    shown: dict[str, Any] = {
        "message": request.prompt,
        "fired": fired,
        "story": None,
        "about": None,
    }
    request.reach(0, None)
    yield {"wide": ("chat", shown)}
    writer = request.writer()
    shown["about"] = request.about(writer)
    for story in _stream(request, writer, 0):
        yield {"wide": ("chat", shown | {"story": story})}


def _stream(request: Request, writer: Writer, number: int) -> Iterator[decoding.Generation]:
    asked = request.prompt, request.length, request.sampling, request.seed
    return request.follow(number, decoding.stream(writer.model, *asked))
