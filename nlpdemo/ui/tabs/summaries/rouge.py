"""ROUGE, token by token, for each method's summary against the one that the visitor typed."""

from collections.abc import Iterator
from dataclasses import dataclass

from nlpdemo import limits
from nlpdemo.errors import InputError
from nlpdemo.text.language import is_chinese
from nlpdemo.text.normalisation import normalise
from nlpdemo.text.traditional import Script
from nlpdemo.topics.summaries.copying import fragments
from nlpdemo.topics.summaries.rouge import rouge
from nlpdemo.topics.summaries.summarizing import METHODS
from nlpdemo.ui.core.jobs import Update
from nlpdemo.ui.core.view import Context, View
from nlpdemo.ui.tabs.summaries import marking
from nlpdemo.ui.tabs.summaries.attempts import Article, attempts

MEASURES = ("rouge1", "rouge2", "rougeL")


@dataclass(frozen=True)
class Form(Article):
    reference: str
    own: str
    stem: bool


def show(form: Form, context: Context) -> Iterator[Update]:
    article, language = form.checked()
    reference, own = (
        limits.check_text(x, limits.REFERENCE_CHARACTERS, allow_blank=True)
        for x in (form.reference, form.own)
    )
    if limits.is_blank(reference):
        raise InputError("no_reference_summary")
    if is_chinese(reference) != (language == "zh"):
        raise InputError(f"reference_summary_not_{language}")
    rows = [*METHODS] if limits.is_blank(own) else [*METHODS, "own"]
    wanted = rows[context.place("row", len(rows), rows.index("own") if "own" in rows else 0)]
    shown = {
        "rows": rows,
        "measures": MEASURES,
        "measure": context.place("measure", len(MEASURES)),
        "reference": reference,
        "fragments": fragments(reference, article),
        "marking": marking,
        "script": Script(article),
        "stem": form.stem,
    }
    for made in attempts(form):
        texts = {"lead": made.lead.text, "textrank": made.textrank.text, "own": own}
        texts |= {"t5": made.t5.text} if made.t5 else {}
        scores = {
            row: rouge(normalise(texts[row]).text, normalise(reference).text, language, form.stem)
            for row in rows
            if row in texts
        }
        opened = wanted if wanted in scores else rows[0]
        scored = {"made": made, "scores": scores, "opened": opened}
        yield {"scored": context.t.render("summaries_rouge", **shown, **scored)}


VIEW = View("rouge", 3, Form, show, ["scored"], places=["row", "measure"])
