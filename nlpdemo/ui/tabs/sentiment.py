"""The LSTM's verdict beside BERT's, the words that drove each, and how they do on test data."""

from collections.abc import Iterator
from dataclasses import dataclass

from nlpdemo import api, limits
from nlpdemo.classification.attribution import Attribution, leave_one_out
from nlpdemo.classification.sentiment import MODELS, Verdict, find, load_classifier
from nlpdemo.errors import InputError
from nlpdemo.models import store
from nlpdemo.models.catalog import SHIPPED
from nlpdemo.models.folder import Score, read_scores
from nlpdemo.progress import track
from nlpdemo.text.language import model_language
from nlpdemo.ui.jobs import View
from nlpdemo.ui.panel import Panel, text_language
from nlpdemo.ui.strings import Strings
from nlpdemo.ui.wiring import Context, Wiring


@dataclass(frozen=True)
class Form:
    text: str
    language: str


@dataclass(frozen=True)
class Line:
    text: str
    verdicts: list[Verdict]
    problem: str = ""  # why there are none

    @property
    def disputed(self) -> bool:
        return len({verdict.label for verdict in self.verdicts}) > 1


def build(panel: Panel) -> Wiring:
    panel.main_text("text")
    panel.examples()
    panel.output("verdicts")
    panel.output("scoreboard")
    with panel.folded("options"):
        panel.language_field()
    panel.explanation()
    return Wiring(panel, Form, show)


def show(form: Form, context: Context) -> Iterator[View]:
    text = limits.check_text(form.text, limits.MODEL_CHARACTERS)
    lines = [line.strip() for line in text.split("\n") if not limits.is_blank(line)]
    limits.check_count(len(lines), limits.SENTIMENT_LINES, "too_many_lines")
    if len(lines) == 1:
        yield from _one_text(
            lines[0], model_language(lines[0], text_language(form.language)), context.t
        )
    else:
        yield from _many_lines(lines, text_language(form.language), context.t)


def _one_text(text: str, language: str, t: Strings) -> Iterator[View]:
    verdicts: dict[str, Verdict] = {}
    problems: dict[str, str] = {}
    reasons: dict[str, Attribution] = {}

    def cards() -> View:
        html = t.render(
            "verdicts", models=MODELS, verdicts=verdicts, problems=problems, reasons=reasons
        )
        return {"verdicts": html}

    yield cards() | {"scoreboard": _scoreboard([language], t)}
    for model in MODELS:
        try:
            verdicts[model] = api.sentiment(text, model, language)
        except InputError as error:
            problems[model] = error.message(t.language)
        yield cards()
    for model in verdicts:
        reasons[model] = leave_one_out(store.load(find(model, language), load_classifier), text)
        yield cards()


def _many_lines(texts: list[str], language: str | None, t: Strings) -> Iterator[View]:
    lines = []
    for text in track(texts, "reading"):
        try:
            lines.append(Line(text, [api.sentiment(text, model, language) for model in MODELS]))
        except InputError as error:
            lines.append(Line(text, [], error.message(t.language)))
        yield {"verdicts": t.render("verdict_table", models=MODELS, lines=lines, total=len(texts))}
    languages = sorted({verdict.language for line in lines for verdict in line.verdicts})
    yield {"scoreboard": _scoreboard(languages, t)}


def _scoreboard(languages: list[str], t: Strings) -> str:
    boards: dict[str, dict[str, Score]] = {}  # by data set, then by model's name
    for entry in (find(model, language) for language in languages for model in MODELS):
        for score in read_scores(SHIPPED / entry.key):
            boards.setdefault(score.dataset, {})[entry.name] = score
    return t.render("scoreboard", boards=boards, languages=languages)
