"""The LSTM's verdict on one text beside BERT's, each with what drove it."""

from collections.abc import Iterator

from nlpdemo import api, limits
from nlpdemo.errors import NlpdemoError
from nlpdemo.models import store
from nlpdemo.models.tasks import CLASSIFY
from nlpdemo.text.sentences import filled_lines
from nlpdemo.topics.classification.attribution import Attribution
from nlpdemo.topics.classification.sentiment import Verdict, sentiment_language
from nlpdemo.ui.core.cache import cached
from nlpdemo.ui.core.jobs import Update
from nlpdemo.ui.core.panel import text_language
from nlpdemo.ui.core.uploads import note_about
from nlpdemo.ui.core.view import Context, View
from nlpdemo.ui.tabs.sentiment.parts import Form, explain, scoreboard


def show(form: Form, context: Context) -> Iterator[Update]:
    text = limits.check_text(form.text, limits.MODEL_CHARACTERS)
    yield note_about(text, context)
    language = sentiment_language(text, text_language(form.language))
    t, place = context.t, context.span_in(text)
    verdicts: dict[str, Verdict] = {}
    problems: dict[str, str] = {}
    reasons: dict[str, Attribution] = {}
    replaced: set[str] = set()

    def cards(finished: bool = False) -> Update:
        """A click in an explanation leaves the page as it is until the new one is ready."""
        if place and not finished:
            return {}
        shown = {"verdicts": verdicts, "problems": problems, "reasons": reasons}
        about = {
            "models": CLASSIFY.models,
            "replaced": replaced,
            "several": len(filled_lines(text)) > 1,
        }
        return {"verdicts": t.render("verdicts", **about, **shown)}

    yield cards()
    for model in CLASSIFY.models:
        try:
            verdicts[model] = cached(api.sentiment, text, model, language, form.neutral)
            if store.is_replaced(CLASSIFY.catalog_key(model, language)):
                replaced.add(model)
        except NlpdemoError as error:  # the other model may still have a verdict
            problems[model] = error.message(t.language)
        yield cards(finished=len(problems) == len(CLASSIFY.models))
    yield {"scoreboard": scoreboard([(model, language) for model in verdicts], t)}
    for model, verdict in verdicts.items():
        reasons[model] = explain(text, model, verdict, place)
        yield cards(finished=len(reasons) == len(verdicts))


VIEW = View("one", 1, Form, show, places=["start", "end"])
