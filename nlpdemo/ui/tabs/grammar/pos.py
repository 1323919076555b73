"""Each word's part of speech from BERT, beside the CRF's and, in Chinese, jieba's."""

from collections.abc import Iterator

from nlpdemo import api
from nlpdemo.models import store
from nlpdemo.models.tasks import PARSE, TAG_POS
from nlpdemo.text.spans import aligned
from nlpdemo.ui.core.cache import cached
from nlpdemo.ui.core.jobs import Update
from nlpdemo.ui.core.view import Context, View
from nlpdemo.ui.tabs.grammar.inputs import Form

CLASSIC = {"en": ["crf"], "zh": ["crf", "jieba"]}
PAGE = 60  # columns of words


def show(form: Form, context: Context) -> Iterator[Update]:
    neural = cached(api.parse, form.text, "bert", form.chosen_language)
    language = neural.language
    classic = [
        cached(api.parts_of_speech, form.text, language, x).tokens for x in CLASSIC[language]
    ]
    columns = aligned(neural.tokens, *classic)
    shown, place, count = context.page_of(columns, PAGE)
    models = {"bert": store.describe(PARSE, "bert", language)}
    models |= {name: store.describe(TAG_POS, name, language) for name in CLASSIC[language]}
    words = [word for column in shown for own in column for word in own]
    yield {
        "taggers": context.t.render("pos", columns=shown, models=models, place=place, count=count),
        "legend": context.t.render("tag_legend", words=words, language=language),
    }


VIEW = View("pos", 3, Form, show, ["taggers", "legend"], places=["sentence"])
