"""What the views of entities have in common: a text, its answer, and one sentence of it."""

from dataclasses import dataclass
from typing import Any

from nlpdemo import api, limits
from nlpdemo.models import store
from nlpdemo.models.tasks import TAG_ENTITIES
from nlpdemo.sequence.bio import impossible
from nlpdemo.sequence.protocol import spellings
from nlpdemo.sequence.units import tagging_sentences
from nlpdemo.text.language import model_language
from nlpdemo.text.normalisation import normalise
from nlpdemo.text.traditional import Script
from nlpdemo.topics.tagging.entities import classic_model, interleave
from nlpdemo.ui.core.cache import cached
from nlpdemo.ui.core.panel import text_language
from nlpdemo.ui.core.view import Context

SHOWN_TAGS = 300


@dataclass(frozen=True)
class Form:
    text: str
    language: str

    def checked(self) -> tuple[str, str]:
        """The text, and its language."""
        text = limits.check_text(self.text, limits.MODEL_CHARACTERS)
        return text, model_language(text, text_language(self.language))


def answer(text: str, model: str, language: str) -> dict[str, Any]:
    result = cached(api.entities, text, model, language)
    return {
        "result": result,
        "pieces": interleave(text, result.entities),
        "scores": store.scores(store.find(TAG_ENTITIES, model, language)),
        "replaced": store.is_replaced(TAG_ENTITIES.catalog_key(model, language)),
        "impossible": [result.words[i] for i in impossible([word.tag for word in result.words])],
    }


def chosen_sentence(
    form: Form, model: str, context: Context
) -> tuple[Any, list[str], dict[str, Any]]:
    """The model, the chosen sentence's words, and what a template needs to show them."""
    text, language = form.checked()
    tagger, clean = classic_model(model, language), normalise(text)
    cut = tagging_sentences(clean.text, language)
    place = context.place("sentence", len(cut))
    words = list(map(clean.restore, cut[place]))
    shown = {"words": words, "tags": tagger.tags, "place": place, "count": len(cut)}
    shown["spelt"] = Script(text).word
    return tagger, spellings(cut[place]), shown
