"""One model writes. Any token that it chose can be opened, and another put in its place."""

from collections.abc import Generator, Iterator
from dataclasses import dataclass, replace
from typing import Any

from nlpdemo import limits
from nlpdemo.topics.generation import decoding
from nlpdemo.topics.generation.decoding import Generation
from nlpdemo.ui.tabs.generation import zero_gpu
from nlpdemo.ui.tabs.generation.drawing import view
from nlpdemo.ui.tabs.generation.request import Parts, Request, SampledPrompt

SHOWN_CANDIDATES = 8


@dataclass(frozen=True)
class Form(SampledPrompt):
    model: str


@dataclass(frozen=True)
class Draft:
    """The text on the page."""

    form: Form
    story: Generation | None = None
    begun: tuple[int, ...] = ()  # its tokens as far as the last one that the visitor chose


@dataclass
class LastDraft:
    draft: Draft | None = None


def draw(request: Request[Form]) -> Iterator[Parts]:
    picked, form = request.picked, request.form
    draft = request.context.kept(LastDraft).draft
    if picked.keys().isdisjoint({"at", "append"}):
        yield from _anew(request)
    elif draft is None or draft.form != form:  # the click was on the result of other inputs
        yield from _open(request, Draft(form), None)
    elif "append" in picked:
        longer = request.prompt.rstrip(" \t") + picked["append"]  # the token has its own space
        request.prompt = limits.check_text(longer, limits.MODEL_CHARACTERS)
        request.form = replace(form, prompt=request.prompt)
        yield {"prompt": request.prompt}
        yield from _open(request, Draft(request.form), None)
    else:
        shown = yield from _open(request, draft, picked["at"])
        replacements = [c.id for c in shown["upcoming"].candidates if c.id == picked.get("instead")]
        if draft.story and replacements and (at := shown["opened"]) is not None:
            yield from _write_on(request, shown, (*draft.story.ids[:at], *replacements))


def _anew(request: Request[Form]) -> Iterator[Parts]:
    """A link also says how the text was steered, and which of its tokens was open."""
    shown = yield from _open(request, Draft(request.form), None)
    yield from _write_on(request, shown, request.begun(shown["upcoming"].vocabulary))
    if "opened" in request.picked and (draft := request.context.kept(LastDraft).draft):
        yield from _open(request, draft, request.picked["opened"])


def _open(request: Request[Form], draft: Draft, at: Any) -> Generator[Parts, None, dict[str, Any]]:
    """The candidates for the story's token number `at`, or else for the one after the prompt."""
    story, writer = draft.story, request.writer(request.form.model)
    opened = at if story and type(at) is int and 0 <= at <= story.tokens else None
    ids = story.ids if story and opened is not None else ()
    before, chosen = ids[:opened], ids[opened:][:1]
    upcoming = decoding.next_tokens(
        writer.model,
        request.prompt,
        SHOWN_CANDIDATES,
        request.sampling,
        request.length,
        before,
        chosen,
    )
    shown: dict[str, Any] = {
        "about": request.about(writer),
        "prompt": request.prompt,
        "sampling": request.sampling,
        "upcoming": upcoming,
        "story": story,
        "opened": opened,
        "steered": bool(draft.begun),
    }
    request.reach(0, story)
    request.place |= {"begun": list(draft.begun) or None, "opened": opened}
    counts = request.counts(writer, upcoming, before)
    yield {"story": ("story", shown), "bars": ("bars", shown)} | counts
    # A replaced job never returns from a yield, so it cannot overwrite what a newer one keeps.
    request.context.kept(LastDraft).draft = draft
    return shown


def _write_on(
    request: Request[Form], shown: dict[str, Any], begun: tuple[int, ...]
) -> Iterator[Parts]:
    stories = zero_gpu.stream(
        request.writer(request.form.model),
        request.prompt,
        request.length,
        request.sampling,
        request.seed,
        begun,
    )
    for story in request.follow(0, stories):
        if story.tokens >= len(begun) or story.ended:
            now = shown | {"story": story, "steered": bool(begun)}
            request.place["begun"] = list(begun) or None
            yield {"story": ("story", now)} | ({"bars": ("bars", now)} if begun else {})
            request.context.kept(LastDraft).draft = Draft(request.form, story, begun)


VIEW = view("write", 1, Form, draw, outputs=["story", "bars", "counts"], writes=["prompt"])
