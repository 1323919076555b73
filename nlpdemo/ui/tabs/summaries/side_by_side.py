"""The three summaries of one article, and where in it each comes from."""

from collections.abc import Iterator, Sequence

from nlpdemo.text.spans import Span
from nlpdemo.topics.summaries.summarizing import METHODS
from nlpdemo.ui.core.jobs import Update
from nlpdemo.ui.core.view import Context, View
from nlpdemo.ui.tabs.summaries import marking
from nlpdemo.ui.tabs.summaries.attempts import Article, Attempts, attempts


def show(form: Article, context: Context) -> Iterator[Update]:
    method = METHODS[context.place("method", len(METHODS), METHODS.index("textrank"))]
    for made in attempts(form):
        shown = {"made": made, "marking": marking, "text": form.article}
        taken = {"methods": METHODS, "method": method, "sources": sources(made, method)}
        yield {
            "compared": context.t.render("summaries_compared", **shown),
            "marked": context.t.render("summaries_article", **shown, **taken),
        }


def sources(made: Attempts, method: str) -> Sequence[Span]:
    if method != "t5":
        return (made.lead if method == "lead" else made.textrank).sentences
    return [x.source for x in marking.runs(made.t5.fragments) if x.source] if made.t5 else []


VIEW = View("compare", 1, Article, show, ["compared", "marked"], places=["method"])
