"""An instruction-tuned model's tokens beside GPT-2's, and the special ones around a message."""

from collections.abc import Iterator
from dataclasses import dataclass

from nlpdemo import api
from nlpdemo.topics.chat.loading import template_alone
from nlpdemo.topics.chat.template import said
from nlpdemo.topics.tokenization.tokenizers import group_bytes, lost_bytes
from nlpdemo.ui.core.jobs import Update
from nlpdemo.ui.core.view import Context, View
from nlpdemo.ui.tabs.tokens.inputs import SHOWN


@dataclass(frozen=True)
class Form:
    text: str


def show(form: Form, context: Context) -> Iterator[Update]:
    results = {name: api.tokenize(form.text, name) for name in ("bpe", "chat")}
    shown = {
        "form": form,
        "most": SHOWN,
        "results": results,
        "groups": {name: group_bytes(result.tokens) for name, result in results.items()},
        "lost": lost_bytes(form.text, "bpe-chat"),
    }
    yield {"chips": context.t.render("chat_tokens", **shown, laid_out=None)}
    template = template_alone()
    shown |= {"laid_out": template.lay_out([said("user", form.text)]), "special": template.special}
    yield {"chips": context.t.render("chat_tokens", **shown)}


VIEW = View("chat", 5, Form, show, ["chips"])
