"""T5 writes a summary token by token. It is the loaded model that also translates."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from nlpdemo import limits
from nlpdemo.errors import InputError, ModelError
from nlpdemo.models import store
from nlpdemo.models.tasks import TRANSLATE
from nlpdemo.models.windows import windows
from nlpdemo.runtime.progress import Progress, report
from nlpdemo.text.blocklist import without_blocked
from nlpdemo.text.normalisation import normalise
from nlpdemo.text.sentences import sentence_spans
from nlpdemo.text.spans import Span
from nlpdemo.topics.summaries.copying import Fragment, fragments
from nlpdemo.topics.translation.beam_search import search
from nlpdemo.topics.translation.protocol import WIDEST, Rules, Translator

T5 = "t5"


@dataclass(frozen=True)
class Part(Span):
    """As much of the article as the model reads at once."""

    tokens: int
    summary: str
    finished: bool  # False if the summary was cut off, at the most that the model may write


@dataclass(frozen=True)
class Abstract:
    text: str  # a line for each part
    fragments: list[Fragment]  # all its words, as copied runs and new words
    parts: list[Part]
    unknown_words: list[Span]  # what the model's vocabulary cannot spell in the article
    shortest: int  # the fewest tokens that it may write about a part
    language: str
    model: str


def abstract(text: str, source: store.Source, language: str) -> Abstract:
    """With the instruction and the beam search that the model's config.json gives for the task."""
    if language != "en":
        raise InputError("summarizer_reads_english")
    entry = store.find(TRANSLATE, source, language)
    model: Translator = store.model_for(TRANSLATE, entry)
    task, vocabulary = model.summarizing, model.vocabulary
    if task is None or task.rules.width > WIDEST:
        raise ModelError("cannot_summarize", name=entry.name, most=WIDEST)

    clean, instruction = normalise(text), vocabulary.instruction_ids(task.instruction)
    ids, spans = vocabulary.encode(clean.text)
    if not ids:
        raise InputError("empty_text")
    tokens = [clean.restore(span) for span in spans]
    starts = [token.start for token in tokens]
    openings = [bisect_left(starts, sentence.start) for sentence in sentence_spans(text)]
    parts = []
    for own in cut(len(ids), openings, limits.SUMMARIZED_TOKENS - len(instruction) - 1):
        asked = [*instruction, *ids[own.start : own.stop], vocabulary.end]
        written = _write(model, asked, task.rules, done=own.start / len(ids))
        decoded = vocabulary.tokenizer.decode(written, skip_special_tokens=True)
        summary = "".join(without_blocked(re.findall(r"\w+|\W", decoded)))
        start, end = tokens[own[0]].start, tokens[own[-1]].end
        finished = written[-1] == vocabulary.end
        parts.append(Part(text[start:end], start, end, len(own), summary, finished))

    whole = "\n".join(part.summary for part in parts)
    unknown = [x for x, own in zip(tokens, ids, strict=True) if own == vocabulary.unknown]
    shortest = max(task.rules.shortest - 1, 0)  # without the token that ends it
    return Abstract(whole, fragments(whole, text), parts, unknown, shortest, language, entry.name)


def cut(length: int, openings: Sequence[int], most: int) -> Iterator[range]:
    """Ranges of about the same number of tokens. Where it can, each begins with a sentence."""
    start = 0
    while start < length:
        even = windows(length - start, most)[0].stop
        sizes = (at - start for at in (*openings, length) if even / 2 < at - start <= most)
        size = min(sizes, key=lambda size: abs(size - even), default=even)
        yield range(start, start := start + size)


def _write(model: Translator, asked: Sequence[int], rules: Rules, done: float) -> list[int]:
    report(Progress("reading", fraction=done))
    for searches in search(model, [asked], [rules]):
        report(Progress("writing", fraction=done))
        best = searches[0].best
    return [x.token for x in best.history()]
