"""The HMM's Viterbi trellis, with the ways into one cell."""

from collections.abc import Iterator

from nlpdemo.sequence.viterbi import viterbi
from nlpdemo.topics.tagging import traces
from nlpdemo.ui.core.jobs import Update
from nlpdemo.ui.core.view import Context, View
from nlpdemo.ui.tabs.entities.inputs import Form, chosen_sentence

TRELLIS_WORDS = 12  # at once, of a longer sentence


def show(form: Form, context: Context) -> Iterator[Update]:
    hmm, words, shown = chosen_sentence(form, "hmm", context)
    lattice = hmm.lattice(words)
    trellis = viterbi(lattice)
    word = context.place("word", len(words), min(len(words), TRELLIS_WORDS) - 1)
    tag = context.place("tag", len(hmm.tags), trellis.path[word])
    first = word // TRELLIS_WORDS * TRELLIS_WORDS
    drawn = context.t.render(
        "trellis",
        trellis=trellis,
        columns=range(first, min(first + TRELLIS_WORDS, len(words))),
        word=word,
        tag=tag,
        stepping=bool(context.place("stepping", 2)) and word < len(words) - 1,
        routes=traces.routes(lattice, trellis, word, tag),
        seen_as=hmm.observation(words[word]),
        **shown,
    )
    yield {"result": drawn}


VIEW = View("hmm", 3, Form, show, places=["sentence", "word", "tag", "stepping"])
