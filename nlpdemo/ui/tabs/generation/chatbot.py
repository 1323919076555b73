"""One message goes to keyword rules, to a language model, and to an instruction-tuned model."""

import csv
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

import gradio as gr

from nlpdemo import limits
from nlpdemo.data.sources import SAMPLES
from nlpdemo.errors import InputError, NlpdemoError
from nlpdemo.topics.chat import loading, replies, transcript
from nlpdemo.topics.chat.prompts import Prompt
from nlpdemo.topics.chat.transcript import Turn
from nlpdemo.topics.generation import chatbot, decoding
from nlpdemo.topics.generation.decoding import Generation
from nlpdemo.topics.generation.loading import Writer
from nlpdemo.ui.core.jobs import Update
from nlpdemo.ui.core.page import INTERNAL
from nlpdemo.ui.core.panel import Panel, text_language
from nlpdemo.ui.core.view import Context
from nlpdemo.ui.core.wiring import Action, Wiring
from nlpdemo.ui.tabs.generation import zero_gpu
from nlpdemo.ui.tabs.generation.drawing import Drawn, view
from nlpdemo.ui.tabs.generation.request import Parts, Request, SampledPrompt
from nlpdemo.ui.tabs.generation.writing import SHOWN_CANDIDATES

CONTINUATION, REPLY = 0, 1  # the two texts, in the order that they are written
_ADD_ROW = "(table) => ({ ...table, data: [...table.data, ['', '', '']] })"


@dataclass(frozen=True)
class Form(SampledPrompt):
    model: str
    rules: list[list[str]]
    history: str
    system: str
    follow_up: str = field(compare=False)  # nothing reads it until it is sent


@dataclass(frozen=True)
class Screen:
    """All that the page shows, which grows from left to right."""

    form: Form
    message: str
    turns: list[Turn]
    fired: list[chatbot.Match]
    about: dict[str, Any] | None = None  # this and the next are the language model's
    story: Generation | None = None
    error: NlpdemoError | None = None  # this and the rest are the instruction-tuned model's
    name: str = ""
    end: str = ""  # how its vocabulary spells the token that ends a turn
    prompt: Prompt | None = None
    reply: Generation | None = None
    begun: tuple[int, ...] = ()  # the reply's tokens as far as the last one that the visitor chose


@dataclass
class LastScreen:
    screen: Screen | None = None


def controls(panel: Panel) -> Callable[[Wiring], None]:
    """Lays out the fields, and returns the function that wires their buttons."""
    with gr.Row(elem_classes=["ask", "follow-up"]):
        panel.bare_text("follow_up", runs=False, max_lines=1)
        send, forget = panel.action_button("send"), panel.action_button("forget")
    with panel.folded("conversation"), gr.Row():
        panel.field(gr.Textbox, "history", lines=3, max_lines=8)
        panel.field(gr.Textbox, "system", lines=3, max_lines=8)

    def wire(wiring: Wiring) -> None:
        wiring.on([panel.fields["follow_up"].submit, send.click], Action(_send))
        wiring.on([forget.click], Action(_forget, draws=wiring.drawn))

    return wire


def rule_table(panel: Panel) -> None:
    header, *rows = csv.reader((SAMPLES / "rules.csv").read_text("utf-8").splitlines())
    with gr.Column():
        table = panel.field(
            gr.Dataframe,
            "rules",
            runs=False,
            value=rows,
            headers=header,
            type="array",
            datatype="str",
            column_count=(3, "fixed"),
            column_widths=["20%", "36%", "44%"],
            interactive=True,
            wrap=True,
            buttons=[],
        )
        add_rule = panel.action_button("add_rule", size="sm")
        add_rule.click(None, table, table, js=_ADD_ROW, **INTERNAL)


def _send(form: Form, context: Context) -> Iterator[Update]:
    """The exchange on the page joins the earlier turns, and the follow-up takes its place."""
    message = limits.check_text(form.follow_up, limits.MODEL_CHARACTERS)
    last = context.kept(LastScreen).screen
    if not (last and last.reply and last.message == form.prompt):
        raise InputError("nothing_to_follow")
    loading.message_language(message, text_language(form.language))
    history = transcript.write(
        [*transcript.read(form.history), Turn(last.message, last.reply.text)]
    )
    yield from _show_with(form, context, prompt=message, history=history, follow_up="")


def _forget(form: Form, context: Context) -> Iterator[Update]:
    return _show_with(form, context, history="")


def _show_with(form: Form, context: Context, **fields: Any) -> Iterator[Update]:
    yield fields
    yield from VIEW.show(replace(form, **fields), context)


def draw(request: Request[Form]) -> Iterator[Parts]:
    picked, form, last = request.picked, request.form, request.context.kept(LastScreen).screen
    request.stories = 2
    fired = chatbot.matches(chatbot.read_rules(form.rules or []), request.prompt)
    if "at" not in picked or not (last and last.reply and last.form == form):
        yield from _anew(
            request, Screen(form, request.prompt, transcript.read(form.history), fired)
        )
    elif picked.get("longer"):
        request.length = min(2 * request.length, limits.NEW_TOKENS)
        request.form = replace(form, length=request.length)
        request.picked = {"begun": list(last.begun)}
        yield {"length": request.length}
        yield from _anew(request, Screen(request.form, last.message, last.turns, fired))
    else:
        request.place = dict(request.context.kept(Drawn).place)
        yield from _open(request, last, picked["at"], picked.get("instead"))


def _anew(request: Request[Form], screen: Screen) -> Iterator[Parts]:
    """A link also says how the reply was steered, and which of its tokens was open."""
    request.reach(CONTINUATION, None)
    yield from _drawn(request, screen)
    writer = request.writer(screen.form.model)
    screen = replace(screen, about=request.about(writer))
    for story in request.stream(writer, CONTINUATION):
        yield from _drawn(request, screen := replace(screen, story=story))
    if request.place["stopped"][0] == CONTINUATION:  # as far as a link's page had come
        return
    try:
        language, prompt = replies.prepare(
            screen.message, None, screen.turns, request.length, request.language, screen.form.system
        )
    except NlpdemoError as error:  # the other two have answered all the same
        request.reach(REPLY + 1, None)
        yield from _drawn(request, replace(screen, error=error))
        return
    model, name = loading.chat_model(language), loading.entry(language).name
    end_text = model.token_bytes(model.end_token or 0).decode()
    yield from _drawn(request, screen := replace(screen, name=name, end=end_text, prompt=prompt))
    yield from _reply(request, screen, prompt, request.begun(model.model.config.vocab_size))
    last = request.context.kept(LastScreen).screen
    if "opened" in request.picked and last:
        yield from _open(request, last, request.picked["opened"])


def _reply(
    request: Request[Form], screen: Screen, prompt: Prompt, begun: tuple[int, ...]
) -> Iterator[Parts]:
    asked = prompt.tokenized, request.length, request.sampling, request.seed, begun
    request.place |= {"begun": list(begun) or None, "opened": None}
    for reply in request.follow(REPLY, zero_gpu.stream(_chat_model(request), *asked)):
        if reply.tokens >= len(begun) or reply.ended:
            yield from _drawn(request, replace(screen, reply=reply, begun=begun))


def _open(request: Request[Form], screen: Screen, at: Any, instead: Any = None) -> Iterator[Parts]:
    """The candidates for the reply's token number `at`. If one is chosen, it goes on from that."""
    reply, prompt = screen.reply, screen.prompt
    if not (reply and prompt and type(at) is int and 0 <= at <= reply.tokens):
        request.place["opened"] = None
        yield from _drawn(request, screen)
        return
    model, before = _chat_model(request).model, reply.ids[:at]
    chosen = (*reply.ids, *([model.end_token or 0] if reply.ended else []))[at:][:1]
    upcoming = decoding.next_tokens(
        model, prompt.tokenized, SHOWN_CANDIDATES, request.sampling, 0, before, chosen
    )
    if replacements := [x.id for x in upcoming.candidates if x.id == instead and not x.blocked]:
        yield from _reply(request, screen, prompt, (*before, *replacements))
        return
    request.place["opened"] = at
    yield from _drawn(request, screen, opened=at, upcoming=upcoming, chosen=chosen)


def _chat_model(request: Request[Form]) -> Writer:
    return Writer(loading.chat_model(request.language), loading.entry(request.language))


def _drawn(request: Request[Form], screen: Screen, **alternatives: Any) -> Iterator[Parts]:
    shown = {"sampling": request.sampling, "longest": limits.NEW_TOKENS, "opened": None}
    yield {"wide": ("chat", vars(screen) | shown | alternatives)}
    # A replaced job never returns from a yield, so it cannot overwrite what a newer one keeps.
    request.context.kept(LastScreen).screen = screen


VIEW = view(
    "chat",
    5,
    Form,
    draw,
    outputs=["wide"],
    writes=["prompt", "history", "follow_up", "length"],
)
