"""The features behind the CRF's tag for one word."""

from collections.abc import Iterator

from nlpdemo.sequence.viterbi import viterbi
from nlpdemo.topics.tagging import traces
from nlpdemo.ui.core.jobs import Update
from nlpdemo.ui.core.view import Context, View
from nlpdemo.ui.tabs.entities.inputs import SHOWN_TAGS, Form, chosen_sentence


def show(form: Form, context: Context) -> Iterator[Update]:
    crf, words, shown = chosen_sentence(form, "crf", context)
    path = viterbi(crf.lattice(words)).path
    named = next((i for i, tag in enumerate(path) if crf.tags[tag] != "O"), 0)
    word = context.place("word", len(words), named)
    decision = traces.decision(crf, words, word)
    drawn = context.t.render(
        "crf", word=word, decision=decision, transitions=crf.transitions, most=SHOWN_TAGS, **shown
    )
    yield {"result": drawn}


VIEW = View("crf", 4, Form, show, places=["sentence", "word"])
