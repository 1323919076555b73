"""The LSTM's verdict beside BERT's, the words that drove each, and how they do on test data."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from nlpdemo import api, limits
from nlpdemo.classification.attribution import Attribution, explain
from nlpdemo.classification.sentiment import MODELS, Verdict, catalog_key, find
from nlpdemo.errors import InputError, NlpdemoError
from nlpdemo.models import store
from nlpdemo.models.folder import Score
from nlpdemo.progress import track
from nlpdemo.text.language import model_language
from nlpdemo.ui.jobs import View
from nlpdemo.ui.panel import Panel, text_language
from nlpdemo.ui.recent import recent
from nlpdemo.ui.strings import Strings
from nlpdemo.ui.uploads import IntoBox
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
        """Models that choose among different labels are not answering the same question."""
        questions = {frozenset(verdict.probabilities) for verdict in self.verdicts}
        return len(questions) == 1 and len({verdict.label for verdict in self.verdicts}) > 1


def build(panel: Panel) -> Wiring:
    upload = panel.main_text("text", upload=True)
    panel.examples()
    panel.output("file", pickable=False)
    panel.output("verdicts")
    panel.output("scoreboard")
    with panel.folded("options"):
        panel.language_field()
    panel.explanation()
    from_file = IntoBox("text", show, limits.SENTIMENT_LINES, limits.MODEL_CHARACTERS)
    return from_file.wire(Wiring(panel, Form, show), upload)


def show(form: Form, context: Context) -> Iterator[View]:
    text = limits.check_text(form.text, limits.MODEL_CHARACTERS)
    lines = [line.strip() for line in text.split("\n") if not limits.is_blank(line)]
    limits.check_count(len(lines), limits.SENTIMENT_LINES, "too_many_lines")
    yield {"file": ""}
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
    replaced: set[str] = set()

    def cards() -> View:
        shown = {"verdicts": verdicts, "problems": problems, "reasons": reasons}
        return {"verdicts": t.render("verdicts", models=MODELS, replaced=replaced, **shown)}

    yield cards()
    for model in MODELS:
        try:
            verdicts[model] = recent(api.sentiment, text, model, language)
            if store.is_replaced(catalog_key(model, language)):
                replaced.add(model)
        except NlpdemoError as error:  # the other model may still have a verdict
            problems[model] = error.message(t.language)
        yield cards()
    yield {"scoreboard": _scoreboard([(model, language) for model in verdicts], t)}
    for model, verdict in verdicts.items():
        reasons[model] = recent(explain, text, model, language, verdict.explained_label)
        yield cards()


def _many_lines(texts: list[str], language: str | None, t: Strings) -> Iterator[View]:
    lines = []
    for text in track(texts, "reading"):
        try:
            lines.append(Line(text, [api.sentiment(text, model, language) for model in MODELS]))
        except InputError as error:
            lines.append(Line(text, [], error.message(t.language)))
        names = [
            " / ".join(sorted({line.verdicts[i].model for line in lines if line.verdicts}))
            for i in range(len(MODELS))
        ]
        yield {"verdicts": t.render("verdict_table", names=names, lines=lines, total=len(texts))}
    languages = sorted({verdict.language for line in lines for verdict in line.verdicts})
    yield {"scoreboard": _scoreboard([(model, x) for x in languages for model in MODELS], t)}


def _scoreboard(models: list[tuple[str, str]], t: Strings) -> str:
    """Models share a board only if they were scored on the same rows."""
    boards: defaultdict[object, list[tuple[str, Score]]] = defaultdict(list)
    entries = [find(model, language) for model, language in models]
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
