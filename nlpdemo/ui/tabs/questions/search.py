"""Three methods rank the same passages, each with its reasons."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from nlpdemo.errors import ModelError
from nlpdemo.models import store
from nlpdemo.models.tasks import EMBED_SENTENCES
from nlpdemo.topics.search import bm25
from nlpdemo.topics.search.ranking import EMBEDDING, LEXICAL, METHODS, Hit, Searching
from nlpdemo.ui.core.jobs import Update
from nlpdemo.ui.core.uploads import note_about
from nlpdemo.ui.core.view import Context, View
from nlpdemo.ui.tabs.questions.passage_map import passage_map
from nlpdemo.ui.tabs.questions.retrieval import Asked, searching

HITS_A_PAGE = 3


@dataclass
class Column:
    """One method's part of the page."""

    hits: list[Hit]
    reasons: dict[int, Any] = field(default_factory=dict)  # by passage, for those in view

    def rank_of(self, passage: int) -> int | None:
        return next((i for i, hit in enumerate(self.hits) if hit.index == passage), None)


def show(form: Asked, context: Context) -> Iterator[Update]:
    """The methods that match words come first, as they need no model."""
    search = searching(form, context)
    yield note_about(form.documents, context)
    columns = {method: Column(search.hits(method)) for method in LEXICAL}
    if not context.picked:
        yield _draw(search, columns, context)
    try:
        columns[EMBEDDING] = Column(search.hits(EMBEDDING))
    except ModelError as error:
        yield _draw(search, columns, context, error)
    else:
        yield _draw(search, columns, context)


def _draw(
    search: Searching, columns: dict[str, Column], context: Context, error: ModelError | None = None
) -> Update:
    ranks, page, pages = context.page_of(range(len(search.passages)), HITS_A_PAGE)
    leader = next((x.hits[0].index for x in reversed(columns.values()) if x.hits), 0)
    opened = context.place("passage", len(search.passages), leader)
    for method, column in columns.items():
        shown = [hit.index for hit in column.hits[ranks[0] : ranks[-1] + 1]]
        for passage in {*shown, opened}:
            column.reasons[passage] = search.reasons(method, passage)
    encoded = EMBEDDING in columns
    listed = [hit.index for x in columns.values() for hit in x.hits[ranks[0] : ranks[-1] + 1]]
    found = context.t.render(
        "search_results",
        search=search,
        methods=METHODS,
        columns=columns,
        ranks=ranks,
        page=page,
        pages=pages,
        opened=opened,
        error=error,
        bm25=bm25,
        map=passage_map(search, [opened, *listed]) if encoded else None,
        model=store.describe(EMBED_SENTENCES, EMBEDDING, "en") if encoded else None,
    )
    return {"found": found}


VIEW = View("search", 1, Asked, show, ["file", "found"])
