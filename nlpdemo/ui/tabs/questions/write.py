"""The instruction-tuned model answers from memory, and then from the passages that were found."""

from collections.abc import Iterator

from nlpdemo.errors import InputError
from nlpdemo.text.language import model_language
from nlpdemo.topics.answering.retrieval import retrieve
from nlpdemo.topics.answering.support import content_words
from nlpdemo.topics.chat import replies
from nlpdemo.topics.chat.replies import Reply
from nlpdemo.topics.generation.sampling import Sampling
from nlpdemo.ui.core.cache import cached_stream
from nlpdemo.ui.core.jobs import Update
from nlpdemo.ui.core.uploads import note_about
from nlpdemo.ui.core.view import Context, View
from nlpdemo.ui.tabs.questions.retrieval import Retrieving, searching

NEW_TOKENS = 48


def show(form: Retrieving, context: Context) -> Iterator[Update]:
    """Both answers are greedy, so the passages are the only thing that differs between them."""
    search = searching(form, context)
    yield note_about(form.documents, context)
    if not replies.reads(model_language(search.query)):
        raise InputError("writes_english_only")
    retrieved = retrieve(search, form.retriever, int(form.passages), replies.reads("zh"))
    if not retrieved.passages:
        raise InputError("only_other_language" if retrieved.passed_over else "nothing_retrieved")
    passages = tuple(retrieved.passages.values())
    written: dict[str, Reply] = {}

    def draw(writing: str | None) -> Update:
        words = {x: content_words(written[x].text, passages) for x in written if x != writing}
        shown = {"written": written, "words": words, "retrieved": retrieved}
        return {"written": context.t.render("written_answers", **shown, most=NEW_TOKENS)}

    for name, documents in (("alone", None), ("retrieving", passages)):
        for written[name] in cached_stream(_reply, search.query, documents):
            yield draw(writing=name)
    yield draw(writing=None)


def _reply(question: str, passages: tuple[str, ...] | None) -> Iterator[Reply]:
    greedy = Sampling(temperature=0)
    return replies.stream(question, passages, sampling=greedy, max_new_tokens=NEW_TOKENS)


VIEW = View("write", 3, Retrieving, show, ["file", "written"])
