"""Documents as a heat map whose cells show their arithmetic; keywords, similarity and search."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import gradio as gr

from nlpdemo import limits
from nlpdemo.topics.tfidf import explore
from nlpdemo.topics.tfidf.counting import BagOfWords, TokenRules, bag_of_words
from nlpdemo.topics.tfidf.weighting import IDF, TF, Scheme, TfIdf, cosines, weigh
from nlpdemo.ui.core.jobs import View
from nlpdemo.ui.core.panel import Panel
from nlpdemo.ui.core.uploads import IntoBox, note_about
from nlpdemo.ui.core.wiring import Context, Wiring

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


def build(panel: Panel) -> Wiring:
    upload = panel.main_text("documents", lines=3, upload=True)
    panel.examples()
    panel.output("file", pickable=False)
    panel.field(
        gr.Radio, "view", explore.VIEWS, value="tfidf", container=False, elem_classes="segments"
    )
    panel.output("map")
    with panel.folded("options"):
        panel.field(gr.Radio, "formula", list(IDF))
        panel.field(gr.Radio, "tf", list(TF))
        with gr.Row():
            panel.field(gr.Checkbox, "l2", value=True)
            panel.field(gr.Checkbox, "remove_stop_words")
            panel.field(gr.Checkbox, "drop_single_letters")
    panel.text("subheading")
    with gr.Row(elem_classes="ask"):
        panel.field(gr.Textbox, "query", max_lines=1, container=False)
        panel.button("search")
    panel.output("hits")
    panel.output("summary")
    panel.explanation()
    from_file = IntoBox("documents", show, limits.DOCUMENTS, limits.CORPUS_CHARACTERS)
    return from_file.wire(Wiring(panel, Form, show), upload)


def show(form: Form, context: Context) -> Iterator[View]:
    t, memory = context.t, context.memory
    text = limits.check_text(form.documents, limits.CORPUS_CHARACTERS)
    documents = [line.strip() for line in text.split("\n") if line.strip()]
    yield note_about(text, context)
    rules = TokenRules(form.remove_stop_words, form.drop_single_letters)
    table = weigh(_counted(documents, rules, memory), Scheme(form.formula, form.tf, form.l2))

    place = memory["place"] = memory["place"] | context.picked
    first = limits.check_integer("first", place["first"], 0, limits.DOCUMENTS)
    first = first if first < len(documents) else 0
    rows = range(first, min(first + SHOWN_DOCUMENTS, len(documents)))
    columns = explore.commonest_terms(table, rows, SHOWN_TERMS)
    shown = {"documents": documents, "rows": rows, "table": table}
    cells = explore.view(table, form.view)[rows.start : rows.stop][:, columns].toarray()
    cell = _selected(table, rows, columns, place)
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
            keywords=[explore.keywords(table, row) for row in rows],
            cosines=cosines(table.matrix[rows.start : rows.stop]),
        ),
    }
    query = limits.check_text(form.query, limits.MODEL_CHARACTERS, allow_blank=True).strip()
    search = explore.search(table, query, rules) if query else None
    yield {"hits": t.render("search", search=search, documents=documents)}


def _counted(documents: list[str], rules: TokenRules, memory: dict[str, Any]) -> BagOfWords:
    """Segmenting is the slow part, so a click or a new formula does not repeat it."""
    key, bag = memory.get("counted", (None, None))
    if key != (documents, rules):
        bag = bag_of_words(documents, rules)
        if key is None or key[0] != documents:
            memory["place"] = {"first": 0, "document": None, "term": None}
        memory["counted"] = ((documents, rules), bag)
    counted: BagOfWords = bag
    return counted


def _selected(
    table: TfIdf, rows: range, columns: list[int], place: dict[str, Any]
) -> explore.Arithmetic | None:
    """The clicked cell while it is in view; otherwise the one with the highest count."""
    cells = [(row, column) for column in columns for row in rows]
    clicked = [c for c in cells if (c[0], table.terms[c[1]]) == (place["document"], place["term"])]
    best = max(clicked or cells, key=lambda cell: table.counts[cell], default=None)
    return explore.arithmetic(table, *best) if best else None
