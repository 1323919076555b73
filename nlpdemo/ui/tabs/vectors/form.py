"""What the visitor has asked of the word vectors, and the vectors that they have trained."""

from dataclasses import dataclass

from nlpdemo.topics.vectors import skip_gram
from nlpdemo.ui.core.jobs import off_turn
from nlpdemo.ui.core.wiring import Context


@dataclass(frozen=True)
class Form:
    question: str
    a: str
    b: str
    c: str
    word: str
    first: str
    second: str
    start: str
    end: str
    words: str
    exclude: bool
    solid: bool
    own: bool
    corpus: str
    window: int
    negatives: int
    epoch: int


def own_run(form: Form, context: Context) -> skip_gram.Run:
    """Training is seeded, so the form says all that there is to say about it."""
    settings = (form.corpus, form.window, form.negatives)
    trained_for, run = context.memory.get("run", (None, None))
    if trained_for != settings:
        with off_turn():
            run = skip_gram.train(*settings)
        context.memory["run"] = (settings, run)
    result: skip_gram.Run = run
    return result
