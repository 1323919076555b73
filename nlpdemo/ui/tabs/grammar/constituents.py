"""A sentence's phrase-structure tree, from the neural parser."""

from base64 import b64encode
from collections.abc import Iterator
from dataclasses import dataclass

from nlpdemo import api
from nlpdemo.models import store
from nlpdemo.models.tasks import CONSTITUENTS
from nlpdemo.topics.parsing.constituents import TOP, Sentence, Word
from nlpdemo.ui.core.cache import cached
from nlpdemo.ui.core.jobs import Update
from nlpdemo.ui.core.view import Context, View
from nlpdemo.ui.tabs.grammar.inputs import Form

SURE = 0.9  # a phrase that is less likely has its probability beside it
DEEPEST = 60  # phrases inside one another. A template cannot recurse much further.


@dataclass(frozen=True)
class Node:
    label: str
    parts: list["Node | Word"]
    doubt: float | None = None


def nested(sentence: Sentence) -> Node:
    root = Node(TOP, [])
    path, waiting = [(root, len(sentence.words))], sentence.phrases[::-1]
    for i, word in enumerate(sentence.words):
        while path[-1][1] <= i:
            path.pop()
        while waiting and waiting[-1].first == i:
            phrase = waiting.pop()
            node = Node(phrase.label, [], phrase.probability if phrase.probability < SURE else None)
            if len(path) < DEEPEST:
                path[-1][0].parts.append(node)
                path.append((node, phrase.after))
        path[-1][0].parts.append(word)
    return only if isinstance(only := root.parts[0], Node) and not root.parts[1:] else root


def show(form: Form, context: Context) -> Iterator[Update]:
    result = cached(api.constituents, form.text, "bert", form.chosen_language)
    place = context.place("sentence", len(result.trees))
    drawn = context.t.render(
        "constituents",
        sentence=result.sentences[place],
        root=nested(result.sentences[place]),
        brackets=result.trees[place],
        every=b64encode("".join(f"{tree}\n" for tree in result.trees).encode()).decode(),
        place=place,
        count=len(result.trees),
        language=result.language,
        model=store.describe(CONSTITUENTS, "bert", result.language),
    )
    yield {"brackets": drawn}


VIEW = View("constituents", 4, Form, show, ["brackets"], places=["sentence"])
