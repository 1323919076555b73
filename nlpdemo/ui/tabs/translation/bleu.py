"""BLEU, n-gram by n-gram, for each model's translation and for the visitor's own."""

from collections.abc import Iterator
from dataclasses import dataclass

from nlpdemo import limits
from nlpdemo.errors import InputError
from nlpdemo.text.normalisation import normalise
from nlpdemo.text.sentences import filled_lines
from nlpdemo.text.traditional import Script
from nlpdemo.topics.translation import bleu
from nlpdemo.ui.core.jobs import Update
from nlpdemo.ui.core.view import Context, View
from nlpdemo.ui.tabs.translation.attempts import OTHER, OURS, T5, Directed, attempts


@dataclass(frozen=True)
class Form(Directed):
    reference: str
    own: str


def show(form: Form, context: Context) -> Iterator[Update]:
    typed, own = (
        limits.check_text(x, limits.TRANSLATED_CHARACTERS, allow_blank=True)
        for x in (form.reference, form.own)
    )
    if limits.is_blank(typed):
        raise InputError("no_reference")
    *_, made = attempts(form, OURS if form.to == OTHER else [T5], context)
    results = [(x, x.result) for x in made if x.result]
    tokenizer = bleu.tokenizer_for(typed)
    if (tokenizer == "zh") != (results[0][1].to == "zh"):
        raise InputError("reference_not_chinese" if tokenizer != "zh" else "reference_is_chinese")
    references, script = [normalise(x).text for x in filled_lines(typed)], Script(typed)
    rows = [{"attempt": attempt, "text": result.text} for attempt, result in results]
    rows += [] if limits.is_blank(own) else [{"attempt": None, "text": own}]
    texts = [normalise(str(row["text"])).text for row in rows]
    scores = [bleu.corpus_bleu([text], [references], tokenizer) for text in texts]
    opened = context.place("row", len(rows), len(rows) - 1)
    tokens, *others = (bleu.tokens_of(x, tokenizer) for x in (texts[opened], *references))
    drawn = context.t.render(
        "bleu",
        rows=rows,
        scores=scores,
        opened=opened,
        judged=[bleu.judged(tokens, others, n) for n in bleu.ORDERS],
        spelt=lambda ngram: script.word(("" if tokenizer == "zh" else " ").join(ngram)),
        references=len(references),
    )
    yield {"scored": drawn}


VIEW = View("bleu", 4, Form, show, ["scored"], places=["row"])
