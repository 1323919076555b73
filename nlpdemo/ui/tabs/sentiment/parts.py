"""What the two views have in common: a verdict's explanation, and the models' scores."""

from collections import defaultdict
from dataclasses import dataclass

from nlpdemo.models import store
from nlpdemo.models.catalog import CATALOG
from nlpdemo.models.folder import Score
from nlpdemo.models.tasks import CLASSIFY
from nlpdemo.topics.classification.attribution import Attribution, Place, explainer
from nlpdemo.topics.classification.sentiment import Verdict
from nlpdemo.ui.core.cache import cached
from nlpdemo.ui.core.strings import Strings


@dataclass(frozen=True)
class Form:
    text: str
    language: str
    neutral: bool


def explain(text: str, model: str, verdict: Verdict, place: Place | None) -> Attribution:
    ready = cached(explainer, text, model, verdict.language, verdict.explained_label)
    return cached(ready.explain, place)


def scoreboard(models: list[tuple[str, str]], t: Strings) -> str:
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
        budgeted=all(entry.key in CATALOG for entry in entries),
    )
