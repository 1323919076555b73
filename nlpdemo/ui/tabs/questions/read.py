"""The answer marked in one of the passages that were found, with each token's two scores."""

from collections.abc import Iterator

from nlpdemo import api, limits
from nlpdemo.errors import InputError
from nlpdemo.models import store
from nlpdemo.models.tasks import ANSWER
from nlpdemo.runtime.progress import track
from nlpdemo.topics.answering.results import Answer
from nlpdemo.topics.answering.retrieval import retrieve
from nlpdemo.ui.core.cache import cached
from nlpdemo.ui.core.jobs import Update
from nlpdemo.ui.core.uploads import note_about
from nlpdemo.ui.core.view import Context, View
from nlpdemo.ui.tabs.questions.retrieval import Retrieving, searching

TOKENS_A_PAGE = 80


def show(form: Retrieving, context: Context) -> Iterator[Update]:
    search = searching(form, context)
    yield note_about(form.documents, context)
    retrieved = retrieve(search, form.retriever, int(form.passages))
    if not retrieved.passages:
        raise InputError("only_other_language" if retrieved.passed_over else "nothing_retrieved")
    answers = {
        index: _answer(search.query, index, passage)
        for index, passage in track(list(retrieved.passages.items()), "reading")
    }
    surest = max(range(len(answers)), key=lambda i: [*answers.values()][i].answerable)
    row = context.place("row", len(answers), surest)
    index, answer = [*answers.items()][row]

    choice = context.place("candidate", len(answer.candidates))
    first = next(i for i, x in enumerate(answer.tokens) if x.end > answer.candidates[choice].start)
    starts = range(0, len(answer.tokens), TOKENS_A_PAGE)
    page = context.place("sentence", len(starts), first // TOKENS_A_PAGE)
    read = context.t.render(
        "marked_answer",
        retrieved=retrieved,
        answers=answers,
        index=index,
        row=row,
        choice=choice,
        tokens=answer.tokens[starts[page] :][:TOKENS_A_PAGE],
        page=page,
        pages=len(starts),
        model=store.describe(ANSWER, "bert", answer.language),
    )
    yield {"read": read}


def _answer(question: str, index: int, passage: str) -> Answer:
    if len(passage) > (most := limits.MODEL_CHARACTERS):
        raise InputError("passage_too_long", number=index + 1, count=len(passage), most=most)
    return cached(api.answer, question, passage)


VIEW = View("read", 2, Retrieving, show, ["file", "read"])
