"""The trained segmenter's tag for each character, and where jieba cuts otherwise."""

from collections.abc import Iterator

from nlpdemo import api, limits
from nlpdemo.errors import InputError
from nlpdemo.models import store
from nlpdemo.models.tasks import SEGMENT
from nlpdemo.text.normalisation import normalise
from nlpdemo.text.patterns import HAN
from nlpdemo.text.spans import aligned
from nlpdemo.topics.tokenization.segmenter import segment
from nlpdemo.ui.core.cache import cached
from nlpdemo.ui.core.jobs import Update
from nlpdemo.ui.core.view import Context, View
from nlpdemo.ui.tabs.tokens.inputs import Segmenting

PAGE = 80  # columns of words


def show(form: Segmenting, context: Context) -> Iterator[Update]:
    text = limits.check_text(form.text, limits.MODEL_CHARACTERS)
    if not HAN.search(normalise(text).text):
        raise InputError("no_chinese")
    jiebas = api.tokenize(text, dictionary=form.own_words).tokens
    columns = [column for column in aligned(cached(segment, text), jiebas) if column[0]]
    shown, place, count = context.page_of(columns, PAGE)
    units = [unit for words, _ in shown for word in words for unit in word.units]
    sure = [unit.probabilities[unit.tag] for unit in units]
    drawn = context.t.render(
        "segmenter",
        columns=shown,
        disputed=sum(len(ours) > 1 or len(theirs) > 1 for ours, theirs in columns),
        opened=units[context.place("unit", len(units), otherwise=sure.index(min(sure)))],
        place=place,
        count=count,
        model=store.describe(SEGMENT, "neural", "zh"),
    )
    yield {"chips": drawn}


VIEW = View("segmenter", 4, Segmenting, show, ["chips"], places=["sentence", "unit"])
