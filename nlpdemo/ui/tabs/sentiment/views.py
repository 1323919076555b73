"""What the Sentiment tab draws: two cards for one text, or a table with a row for each line."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from nlpdemo import api, limits
from nlpdemo.errors import InputError, NlpdemoError
from nlpdemo.models import store
from nlpdemo.models.folder import Score
from nlpdemo.models.tasks import CLASSIFY
from nlpdemo.runtime.progress import track
from nlpdemo.text.language import model_language
from nlpdemo.topics.classification.attribution import Attribution, Place, explainer
from nlpdemo.topics.classification.sentiment import Verdict
from nlpdemo.ui.core.cache import cached
from nlpdemo.ui.core.jobs import View
from nlpdemo.ui.core.panel import text_language
from nlpdemo.ui.core.strings import Strings
from nlpdemo.ui.core.uploads import note_about
from nlpdemo.ui.core.wiring import Context


@dataclass(frozen=True)
class Form:
    text: str
    read_as: str  # "one" text, or one a line: "lines"
    language: str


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


def lines_of(text: str) -> list[str]:
    return [line.strip() for line in text.split("\n") if not limits.is_blank(line)]


def show(form: Form, context: Context) -> Iterator[View]:
    text = limits.check_text(form.text, limits.MODEL_CHARACTERS)
    lines, language = lines_of(text), text_language(form.language)
    if form.read_as == "lines":
        limits.check_count(len(lines), limits.SENTIMENT_LINES, "too_many_lines")
    yield note_about(text, context)
    if form.read_as == "lines" and len(lines) > 1:
        yield from _each_line(lines, language, context)
    else:
        yield from _one_text(text, model_language(text, language), context)


def _one_text(text: str, language: str, context: Context) -> Iterator[View]:
    t, place = context.t, context.span_in(text)
    verdicts: dict[str, Verdict] = {}
    problems: dict[str, str] = {}
    reasons: dict[str, Attribution] = {}
    replaced: set[str] = set()

    def cards(finished: bool = False) -> View:
        """A click in an explanation leaves the page as it is until the new one is ready."""
        if place and not finished:
            return {}
        shown = {"verdicts": verdicts, "problems": problems, "reasons": reasons}
        about = {
            "models": CLASSIFY.models,
            "replaced": replaced,
            "several": len(lines_of(text)) > 1,
        }
        return {"verdicts": t.render("verdicts", **about, **shown)}

    yield cards()
    for model in CLASSIFY.models:
        try:
            verdicts[model] = cached(api.sentiment, text, model, language)
            if store.is_replaced(CLASSIFY.catalog_key(model, language)):
                replaced.add(model)
        except NlpdemoError as error:  # the other model may still have a verdict
            problems[model] = error.message(t.language)
        yield cards(finished=len(problems) == len(CLASSIFY.models))
    yield {"scoreboard": _scoreboard([(model, language) for model in verdicts], t)}
    for model, verdict in verdicts.items():
        reasons[model] = _explain(text, model, verdict, place)
        yield cards(finished=len(reasons) == len(verdicts))


def _each_line(texts: list[str], language: str | None, context: Context) -> Iterator[View]:
    """The lines that have been judged are kept, so that a click on one does not judge all again."""
    t, opened = context.t, context.place("line", len(texts), otherwise=-1)
    kept = context.memory.get("lines", {}) if context.picked else {}
    lines: list[Line] = list(kept.get((*texts, language), ()))
    reasons: dict[str, Attribution] = {}

    def table() -> View:
        names = [
            " / ".join(sorted({line.verdicts[i].model for line in lines if line.verdicts}))
            for i in range(len(CLASSIFY.models))
        ]
        shown = {"lines": lines, "total": len(texts), "opened": opened, "reasons": reasons}
        return {"verdicts": t.render("verdict_table", models=CLASSIFY.models, names=names, **shown)}

    for text in track(texts[len(lines) :], "reading"):
        try:
            lines.append(
                Line(text, [api.sentiment(text, model, language) for model in CLASSIFY.models])
            )
        except InputError as error:
            lines.append(Line(text, [], error))
        context.memory["lines"] = {(*texts, language): tuple(lines)}
        yield table()
    languages = sorted({verdict.language for line in lines for verdict in line.verdicts})
    yield {
        "scoreboard": _scoreboard([(model, x) for x in languages for model in CLASSIFY.models], t)
    }
    if opened >= 0:
        text, place = texts[opened], context.span_in(texts[opened])
        for model, verdict in zip(CLASSIFY.models, lines[opened].verdicts, strict=False):
            yield {} if place else table()
            reasons[model] = _explain(text, model, verdict, place)
    yield table()


def _explain(text: str, model: str, verdict: Verdict, place: Place | None) -> Attribution:
    ready = cached(explainer, text, model, verdict.language, verdict.explained_label)
    return cached(ready.explain, place)


def _scoreboard(models: list[tuple[str, str]], t: Strings) -> str:
    """Models share a board only if they were scored on the same rows."""
    boards: defaultdict[object, list[tuple[str, Score]]] = defaultdict(list)
    entries = [store.find(CLASSIFY, model, language) for model, language in models]
    for entry in entries:
        for score in store.scores(entry):
            sizes = tuple(map(sum, score.details["confusion"]))  # of the classes
            boards[score.dataset, tuple(score.details["labels"]), sizes].append((entry.name, score))
    return t.render(
        "scoreboard",
        boards=list(boards.values()),
        unscored=[entry.name for entry in entries if not store.scores(entry)],
        budgeted={"sentiment-lstm-zh", "sentiment-bert-zh"} <= {entry.key for entry in entries},
    )
