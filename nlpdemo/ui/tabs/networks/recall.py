"""An RNN, a GRU and an LSTM learn to recall a word, beside how far back their gradients reach."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from nlpdemo import limits
from nlpdemo.errors import InputError
from nlpdemo.text.patterns import HAN, split_phrases
from nlpdemo.ui.core.jobs import Update
from nlpdemo.ui.core.panel import Panel
from nlpdemo.ui.core.view import Context, View

FILLERS = {"en": "um er well so oh hmm ah like".split(), "zh": list("嗯啊呃哦唉哎呀嘛")}
DECADES = 4  # between two labels of the gradients' scale


@dataclass(frozen=True)
class Form:
    words: str
    distance: int
    gates: str


def controls(panel: Panel) -> None:
    panel.bare_text("words", value="cat, dog, bird, fish", max_lines=1)


def show(form: Form, context: Context) -> Iterator[Update]:
    from nlpdemo.topics.networks import recall  # it needs torch

    words = list(
        dict.fromkeys(split_phrases(limits.check_text(form.words, limits.MODEL_CHARACTERS)))
    )
    if not 2 <= len(words) <= limits.RECALL_WORDS:
        raise InputError("words_to_recall", most=limits.RECALL_WORDS)
    names = [limits.check_text(word, limits.WORD_CHARACTERS) for word in words]
    names += [x + "…" * (x in words) for x in FILLERS["zh" if HAN.search(form.words) else "en"]]
    for records in recall.train_all(len(words), form.distance, form.gates == "open"):
        sizes = [x for own in records.values() for x in own.first_gradients + own.gradients]
        lowest = -DECADES * math.ceil(-math.log10(max(min(sizes), 1e-19)) / DECADES)
        drawn = context.t.render(
            "recall",
            records=records,
            run=[names[i] for i in recall.tested_runs(len(words), int(form.distance))[0]],
            words=words,
            powers=range(min(lowest, -DECADES), 3, 2 if lowest > -12 else DECADES),
            log=lambda size: math.log10(max(size, 1e-20)),
            steps=recall.STEPS,
            every=recall.REPORT_EVERY,
        )
        yield {"memory": drawn}


VIEW = View("recall", 3, Form, show, ["memory"], controls)
