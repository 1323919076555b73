"""A table with both verdicts for each line, and the explanation of the one that is clicked."""

from collections.abc import Iterator
from dataclasses import dataclass

from nlpdemo import api, limits
from nlpdemo.errors import InputError
from nlpdemo.models.tasks import CLASSIFY
from nlpdemo.runtime.progress import track
from nlpdemo.text.sentences import filled_lines
from nlpdemo.topics.classification.attribution import Attribution
from nlpdemo.topics.classification.sentiment import Verdict
from nlpdemo.ui.core.jobs import Update
from nlpdemo.ui.core.panel import text_language
from nlpdemo.ui.core.uploads import note_about
from nlpdemo.ui.core.view import Context, View
from nlpdemo.ui.tabs.sentiment import one_text
from nlpdemo.ui.tabs.sentiment.parts import Form, explain, scoreboard


@dataclass(frozen=True)
class Line:
    text: str
    verdicts: list[Verdict]
    problem: InputError | None = None  # why there are none

    @property
    def disputed(self) -> bool:
        """Models that choose among different labels are not answering the same question."""
        questions = {frozenset(verdict.probabilities) for verdict in self.verdicts}
        return len(questions) == 1 and len({verdict.label for verdict in self.verdicts}) > 1


@dataclass
class Judged:
    """The lines so far, so that a click on one does not judge them all again."""

    form: Form | None = None
    lines: tuple[Line, ...] = ()


def show(form: Form, context: Context) -> Iterator[Update]:
    text = limits.check_text(form.text, limits.MODEL_CHARACTERS)
    if not (texts := filled_lines(text))[1:]:
        yield from one_text.show(form, context)
        return
    limits.check_count(len(texts), limits.SENTIMENT_LINES, "too_many_lines")
    yield note_about(text, context)
    t, opened = context.t, context.place("line", len(texts), otherwise=-1)
    judged, language = context.kept(Judged), text_language(form.language)
    lines = list(judged.lines if context.picked and judged.form == form else ())
    reasons: dict[str, Attribution] = {}

    def table() -> Update:
        names = [
            " / ".join(sorted({line.verdicts[i].model for line in lines if line.verdicts}))
            for i in range(len(CLASSIFY.models))
        ]
        shown = {"lines": lines, "total": len(texts), "opened": opened, "reasons": reasons}
        return {"verdicts": t.render("verdict_table", models=CLASSIFY.models, names=names, **shown)}

    for text in track(texts[len(lines) :], "reading"):
        try:
            verdicts = [api.sentiment(text, x, language, form.neutral) for x in CLASSIFY.models]
            lines.append(Line(text, verdicts))
        except InputError as error:
            lines.append(Line(text, [], error))
        judged.form, judged.lines = form, tuple(lines)
        yield table()
    languages = sorted({verdict.language for line in lines for verdict in line.verdicts})
    yield {
        "scoreboard": scoreboard([(model, x) for x in languages for model in CLASSIFY.models], t)
    }
    if opened >= 0:
        text, place = texts[opened], context.span_in(texts[opened])
        for model, verdict in zip(CLASSIFY.models, lines[opened].verdicts, strict=False):
            yield {} if place else table()
            reasons[model] = explain(text, model, verdict, place)
    yield table()


VIEW = View("lines", 2, Form, show, places=["line", "start", "end"])
