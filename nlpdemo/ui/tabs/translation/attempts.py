"""What the views share: the visitor's text, and each model's attempt at it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from nlpdemo import limits, settings
from nlpdemo.errors import NlpdemoError
from nlpdemo.models import store
from nlpdemo.models.tasks import TRANSLATE
from nlpdemo.text.language import model_language
from nlpdemo.topics.translation.results import Translation
from nlpdemo.topics.translation.translating import Translating
from nlpdemo.ui.core.jobs import paced
from nlpdemo.ui.core.panel import text_language
from nlpdemo.ui.core.view import Context

OURS, T5 = TRANSLATE.models[:3], TRANSLATE.models[3]
OTHER = "other"  # of Chinese and English


@dataclass(frozen=True)
class Text:
    text: str
    language: str

    def checked(self) -> tuple[str, str]:
        """The text, and its language."""
        text = limits.check_text(self.text, limits.TRANSLATED_CHARACTERS)
        return text, model_language(text, text_language(self.language))


@dataclass(frozen=True)
class Directed(Text):
    to: str

    def begin(self, model: str) -> Translating:
        text, language = self.checked()
        return Translating(text, model, language, self.to if model == T5 else None)


@dataclass(frozen=True)
class Attempt:
    model: str
    about: dict[str, Any] = field(default_factory=dict)
    result: Translation | None = None
    error: NlpdemoError | None = None


@dataclass
class Latest:
    """A click on a result does not translate the text again."""

    asked: object = None
    attempts: Sequence[Attempt] = ()


def about(model: str, job: Translating) -> dict[str, Any]:
    described = store.describe(TRANSLATE, model, job.language)
    manifest = store.manifest(store.find(TRANSLATE, model, job.language))
    return {
        "name": described.name,
        "replaced": described.replaced,
        "parameters": job.model.parameters,
        "heads": manifest is None or manifest.architecture == "transformer",
        "training": manifest.training if manifest else {},
        "scores": [x for x in described.scores if x.metric.endswith(f"{job.language}→{job.to}")],
    }


def attempts(
    form: Directed, models: Sequence[str], context: Context
) -> Iterator[Sequence[Attempt]]:
    """All of them as they are written. One model's failure leaves the others their turn."""
    latest = context.kept(Latest)
    asked = form.checked(), form.to, tuple(models), settings.model_variables()
    if latest.asked == asked:
        yield latest.attempts
        return
    made = [Attempt(model) for model in models]

    for i, model in enumerate(models):
        try:
            job = form.begin(model)
            described = about(model, job)
            for _ in paced(job.steps()):
                made[i] = Attempt(model, described, job.result())
                yield made
        except NlpdemoError as error:
            made[i] = Attempt(model, error=error)
    errors = [attempt.error for attempt in made if attempt.error]
    if len(errors) == len(made):
        raise errors[0]
    if errors:
        yield made
    else:
        latest.asked, latest.attempts = asked, made
