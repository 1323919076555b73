"""What the visitor has asked of the language models, checked and ready to use."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

from nlpdemo import limits
from nlpdemo.errors import InputError
from nlpdemo.models import store
from nlpdemo.models.catalog import CATALOG
from nlpdemo.models.tasks import GENERATE
from nlpdemo.text.language import detect, detect_among
from nlpdemo.topics.generation import decoding, loading
from nlpdemo.topics.generation.decoding import Generation, NextTokens
from nlpdemo.topics.generation.loading import Writer
from nlpdemo.topics.generation.ngram import LONGEST, Ngram
from nlpdemo.topics.generation.sampling import Sampling
from nlpdemo.ui.core.jobs import paced
from nlpdemo.ui.core.panel import text_language
from nlpdemo.ui.core.wiring import Context

Parts = dict[str, Any]  # by output, (template, its values); or by field, its new value

COUNTED_CANDIDATES = 5
WRITING = ("write", "compare", "chat")  # the views that sample a text


@dataclass(frozen=True)
class Form:
    view: str
    model: str
    strategy: str
    prompt: str
    width: int
    depth: int
    rules: list[list[str]]
    source: str
    corpus: str
    n: int
    smoothing: str
    temperature: float
    top_k: int
    top_p: float
    no_repeat_ngram: int
    length: int
    seed: str
    language: str


class Request:
    def __init__(self, form: Form, context: Context, seed: int) -> None:
        self.form, self.picked, self.memory = form, context.picked, context.memory
        self.prompt = limits.check_text(form.prompt, limits.MODEL_CHARACTERS)
        self.seed = seed
        self.stories = 1  # that the view shows, side by side
        # Where the visitor is in the result, for a link and the code. "stopped" is there while the
        # writing is unfinished: how many stories are whole, and the tokens of the next.
        self.place: dict[str, Any] = {}
        if form.view in WRITING:  # no other view is held up by a fault in these settings
            self._read_sampling(form)

    def _read_sampling(self, form: Form) -> None:
        self.length = limits.check_integer("max_new_tokens", form.length, 1, limits.NEW_TOKENS)
        temperature = 0 if form.strategy == "greedy" else form.temperature
        self.sampling = Sampling(temperature, form.top_k, form.top_p, form.no_repeat_ngram)
        # The box is text because a number box cannot be left empty to mean "any seed".
        digits = limits.check_text(form.seed, limits.WORD_CHARACTERS, allow_blank=True).strip()
        if digits and not (digits.isdecimal() and int(digits) <= decoding.LARGEST_SEED):
            raise InputError("bad_seed", most=decoding.LARGEST_SEED)
        self.seed = int(digits) if digits else self.seed

    def follow(self, number: int, states: Iterator[Generation]) -> Iterator[Generation]:
        """One of the stories as it grows, but no further than a link says that it went."""
        match self.picked.get("stopped"):
            case [int(whole), int(tokens)] if whole <= number:
                states = islice(states, max(tokens, 0) if whole == number else 0)
        for story in paced(states):
            self.reach(number, story)
            yield story

    def reach(self, number: int, story: Generation | None) -> None:
        """The stories before this one are whole."""
        if story and (story.ended or story.stuck or story.tokens >= self.length):
            number, story = number + 1, None
        unfinished = number < self.stories
        self.place["stopped"] = [number, story.tokens if story else 0] if unfinished else None

    @property
    def language(self) -> str:
        return loading.prompt_language(self.prompt, text_language(self.form.language))

    def writer(self, model: str | None = None) -> Writer:
        form = self.form
        if limits.check_choice("model", model := model or form.model, GENERATE.models) != "ngram":
            return loading.choose(model, self.language)
        n = limits.check_integer("n", form.n, 1, LONGEST)
        if form.source != "own":
            return loading.built_in_ngram(self.language, n, form.smoothing)
        corpus = limits.check_text(form.corpus, limits.TOKENIZER_CHARACTERS, allow_blank=True)
        texts = [line.strip() for line in corpus.split("\n") if not limits.is_blank(line)]
        if not texts:
            raise InputError("no_corpus")
        if (detect_among(texts) == "zh") != (detect(self.prompt) == "zh"):
            raise InputError("corpus_language")
        return Writer(loading.count_ngrams(texts, n, form.smoothing))

    def about(self, writer: Writer) -> dict[str, Any]:
        """The values for the sentence that says what a model is."""
        entry, model = writer.entry, writer.model
        if entry is None:
            kind = "pasted" if self.form.source == "own" else f"built_in_{self.language}"
        else:
            kind = entry.key if entry.key in CATALOG else "replaced"
        manifest = store.manifest(entry) if entry else None
        return {
            "kind": kind,
            "name": entry.name if entry else f"{getattr(model, 'n', '')}-gram",
            "parameters": model.parameters,
            "context": model.context,
            "tokens": manifest.training.get("tokens", 0) if manifest else 0,
            "scores": store.scores(entry) if entry else [],
        }

    def counts(self, writer: Writer, upcoming: NextTokens, begun: tuple[int, ...] = ()) -> Parts:
        """For an n-gram, the counts behind its likeliest next tokens."""
        if not isinstance(model := writer.model, Ngram):
            return {}
        levels = model.levels([*model.encode(self.prompt).tokens, *begun])
        shown = {
            "model": model,
            "levels": levels,
            "candidates": upcoming.candidates[:COUNTED_CANDIDATES],
        }
        return {"counts": ("ngram_counts", shown)}
