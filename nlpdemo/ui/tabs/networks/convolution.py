"""Each filter's winning phrase, and one filter as it slides along the text."""

from collections.abc import Iterator

from nlpdemo.ui.core.cache import cached
from nlpdemo.ui.core.jobs import Update
from nlpdemo.ui.core.panel import text_language
from nlpdemo.ui.core.view import Context, View
from nlpdemo.ui.tabs.networks.inputs import Form


def show(form: Form, context: Context) -> Iterator[Update]:
    from nlpdemo.topics.networks.convolution import convolve  # it needs torch

    result = cached(convolve, form.text, text_language(form.language))
    pulls = [abs(x.pull) for x in result.filters]
    chosen = context.place("filter", len(pulls), pulls.index(max(pulls)))
    at = context.place("token", len(result.tokens), result.filters[chosen].winner)
    yield {"filters": context.t.render("convolution", result=result, chosen=chosen, at=at)}


VIEW = View("convolution", 4, Form, show, ["filters"], places=["filter", "token"])
