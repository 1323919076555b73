"""Each model's translation, and where one of them looked as it wrote."""

from collections.abc import Iterator

from nlpdemo import api
from nlpdemo.errors import NlpdemoError
from nlpdemo.text.sentences import sentence_spans
from nlpdemo.text.traditional import Script
from nlpdemo.ui.core.jobs import Update
from nlpdemo.ui.core.view import Context, View
from nlpdemo.ui.tabs.translation.attempts import OTHER, OURS, T5, Attempt, Directed, attempts


def show(form: Directed, context: Context) -> Iterator[Update]:
    models = [*OURS] if form.to == OTHER else [*OURS, T5]
    spans = sentence_spans(form.checked()[0])
    opened = context.place(
        "row", len(models), OURS.index("attention") if form.to == OTHER else len(OURS)
    )
    place = context.place("sentence", len(spans))
    shown = {"opened": opened, "spans": spans, "place": place}
    for made in attempts(form, models, context):
        yield {"compared": context.t.render("translations", attempts=made, back=None, **shown)}
    if back := translated_back(made[opened], place, form.text):
        yield {"compared": context.t.render("translations", attempts=made, back=back, **shown)}


def translated_back(attempt: Attempt, place: int, given: str) -> str | None:
    """Someone who cannot read the translation can still see what it has lost."""
    if not (made := attempt.result) or attempt.model == T5:
        return None
    try:
        back = api.translate(made.sentences[place].text, attempt.model, made.to).text
    except NlpdemoError:  # the translation is empty or too long, or the other direction is broken
        return None
    return Script(given).continuation(back, after="")


VIEW = View("compare", 1, Directed, show, ["compared"], places=["row", "sentence"])
