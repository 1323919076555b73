"""Quality against length: on the test set, and on the visitor's own sentences."""

from collections.abc import Iterator
from itertools import pairwise

from nlpdemo.text.sentences import sentence_spans
from nlpdemo.topics.translation.lengths import SHORTEST, band, length
from nlpdemo.ui.core.jobs import Update
from nlpdemo.ui.core.view import Context, View
from nlpdemo.ui.tabs.translation.attempts import OTHER, OURS, Directed, Text, attempts


def show(form: Text, context: Context) -> Iterator[Update]:
    text, language = form.checked()
    spans, edges = sentence_spans(text), SHORTEST[language]
    shown = {
        "language": language,
        "rows": [(span, length(span.text)) for span in spans],
        "own_bands": {band(span.text, language) for span in spans},
        "bands": [*(f"{a}–{b - 1}" for a, b in pairwise(edges)), f"{edges[-1]}+"],
    }
    for made in attempts(Directed(text, form.language, OTHER), OURS, context):
        # An operator's own model may have been scored on other sentences, or on none.
        scored = [x for x in made if x.about.get("scores") and not x.about["replaced"]]
        curves = {x.model: x.about["scores"][0].details["by_length"] for x in scored}
        yield {"lengths": context.t.render("lengths", attempts=made, curves=curves, **shown)}


VIEW = View("lengths", 3, Text, show, ["lengths"])
