"""The weights with the arithmetic of one cell, and what they are good for."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from nlpdemo import limits
from nlpdemo.text.sentences import filled_lines
from nlpdemo.topics.tfidf import explore
from nlpdemo.topics.tfidf.counting import BagOfWords, TokenRules, bag_of_words
from nlpdemo.topics.tfidf.weighting import Scheme, TfIdf, cosines, weigh
from nlpdemo.ui.core.jobs import Update
from nlpdemo.ui.core.uploads import note_about
from nlpdemo.ui.core.view import Context, View

SHOWN_DOCUMENTS = 8
SHOWN_TERMS = 16


@dataclass(frozen=True)
class Form:
    documents: str
    view: str
    query: str
    formula: str
    tf: str
    l2: bool
    remove_stop_words: bool
    drop_single_letters: bool


@dataclass
class Counted:
    """Segmenting is the slow part, so a click or a new formula does not repeat it."""

    last: tuple[list[str], BagOfWords] | None = None
    place: dict[str, Any] = field(default_factory=dict)  # the page of documents, and the cell

    def count(self, documents: list[str], rules: TokenRules) -> BagOfWords:
        earlier, bag = self.last or (None, None)
        if bag is None or (earlier, bag.rules) != (documents, rules):
            bag = bag_of_words(documents, rules)
        if earlier != documents:
            self.place = {"first": 0, "document": None, "term": None}
        self.last = (documents, bag)
        return bag


def show(form: Form, context: Context) -> Iterator[Update]:
    t, counted = context.t, context.kept(Counted)
    text = limits.check_text(form.documents, limits.CORPUS_CHARACTERS)
    documents = filled_lines(text)
    yield note_about(text, context)
    rules = TokenRules(form.remove_stop_words, form.drop_single_letters)
    table = weigh(counted.count(documents, rules), Scheme(form.formula, form.tf, form.l2))

    place = counted.place = counted.place | context.picked
    first = limits.check_integer("first", place["first"], 0, limits.DOCUMENTS)
    first = first if first < len(documents) else 0
    rows = range(first, min(first + SHOWN_DOCUMENTS, len(documents)))
    columns = explore.commonest_terms(table, rows, SHOWN_TERMS)
    shown = {"documents": documents, "rows": rows, "table": table}
    cells = explore.view(table, form.view)[rows.start : rows.stop][:, columns].toarray()
    cell = _selected(table, rows, columns, place)
    keywords = [explore.keywords(table, row) for row in rows]
    leading = {term for found in keywords for term, _ in found[:3]}
    yield {
        "map": t.render(
            "heat_map",
            **shown,
            columns=columns,
            cells=cells,
            view=form.view,
            cell=cell,
            page=SHOWN_DOCUMENTS,
        ),
        "summary": t.render(
            "keywords",
            **shown,
            keywords=keywords,
            function_words=sorted(leading & explore.function_words(table, rows)),
            cosines=cosines(table.matrix[rows.start : rows.stop]),
        ),
    }
    query = limits.check_text(form.query, limits.MODEL_CHARACTERS, allow_blank=True).strip()
    search = explore.search(table, query, rules) if query else None
    yield {"hits": t.render("search", search=search, documents=documents)}


def _selected(
    table: TfIdf, rows: range, columns: list[int], place: dict[str, Any]
) -> explore.Arithmetic | None:
    """The clicked cell while it is in view; otherwise the one with the highest count."""
    cells = [(row, column) for column in columns for row in rows]
    clicked = [c for c in cells if (c[0], table.terms[c[1]]) == (place["document"], place["term"])]
    best = max(clicked or cells, key=lambda cell: table.counts[cell], default=None)
    return explore.arithmetic(table, *best) if best else None


VIEW = View("weights", 1, Form, show, place_of=lambda context: context.kept(Counted).place)
