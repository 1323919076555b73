"""One model writes. Any token that it chose can be opened, and a rival put in its place."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from nlpdemo import limits
from nlpdemo.generation import decoding
from nlpdemo.ui import zero_gpu
from nlpdemo.ui.jobs import paced
from nlpdemo.ui.tabs.generation.request import Parts, Request

SHOWN_CANDIDATES = 8


def write(request: Request) -> Iterator[Parts]:
    """A click belongs to the form that it was drawn for. After an edit, it only redraws."""
    picked, form = request.picked, request.form
    written_for, story, steered = request.memory.get("story", (None, None, False))
    if written_for != form:
        picked, story = {"stale": True} if picked else {}, None
    if "append" in picked:
        request.prompt = limits.check_text(
            request.prompt + picked["append"], limits.MODEL_CHARACTERS
        )
        form = replace(form, prompt=request.prompt)
        yield {"prompt": request.prompt}
    opened = picked.get("at") if story and picked.get("at") in range(story.tokens + 1) else None
    story = None if opened is None else story
    begun = story.ids[:opened] if story else ()
    chosen = story.ids[opened:][:1] if story else ()

    writer, sampling = request.writer(), request.sampling
    upcoming = decoding.next_tokens(
        writer.model, request.prompt, SHOWN_CANDIDATES, sampling, request.length, begun, chosen
    )
    shown: dict[str, Any] = {
        "about": request.about(writer),
        "prompt": request.prompt,
        "sampling": sampling,
        "upcoming": upcoming,
        "story": story,
        "opened": opened,
        "steered": steered and story is not None,
    }
    yield {"story": ("story", shown), "bars": ("bars", shown)} | request.counts(
        writer, upcoming, begun
    )
    # Only after a yield, which a stopped job does not return from.
    request.memory["story"] = (form, story, shown["steered"])

    rival = [
        c.id for c in upcoming.candidates if c.id == picked.get("rival") and opened is not None
    ]
    if picked and not rival:
        return
    for story in paced(
        zero_gpu.stream(
            writer, request.prompt, request.length, sampling, request.seed, (*begun, *rival)
        )
    ):
        if story.tokens >= len(begun):
            now = shown | {"story": story, "steered": bool(rival)}
            yield {"story": ("story", now)} | ({"bars": ("bars", now)} if rival else {})
            request.memory["story"] = (form, story, bool(rival))
