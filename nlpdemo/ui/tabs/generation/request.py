"""What the visitor has asked of the language models, checked and ready to use."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any, Generic, TypeVar

from nlpdemo import limits
from nlpdemo.errors import InputError
from nlpdemo.models import store
from nlpdemo.models.catalog import CATALOG
from nlpdemo.text.language import detect, detect_among
from nlpdemo.text.sentences import filled_lines
from nlpdemo.text.traditional import Script
from nlpdemo.topics.generation import decoding, loading
from nlpdemo.topics.generation.decoding import Generation, NextTokens
from nlpdemo.topics.generation.loading import Writer
from nlpdemo.topics.generation.ngram import LONGEST, Ngram
from nlpdemo.topics.generation.sampling import Sampling
from nlpdemo.ui.core.jobs import paced
from nlpdemo.ui.core.panel import text_language
from nlpdemo.ui.core.view import Context

Parts = dict[str, Any]  # by output, (template, its values); or by field, its new value

COUNTED_CANDIDATES = 5


@dataclass(frozen=True)
class Prompt:
    prompt: str
    language: str
    source: str  # this and the next three are for an n-gram
    corpus: str
    n: int
    smoothing: str


@dataclass(frozen=True)
class SampledPrompt(Prompt):
    strategy: str
    temperature: float
    top_k: int
    top_p: float
    frequency_penalty: float
    no_repeat_ngram: int
    length: int
    seed: str


Form = TypeVar("Form", bound=Prompt)


class Request(Generic[Form]):
    def __init__(self, form: Form, context: Context, seed: int) -> None:
        self.form, self.context, self.picked = form, context, context.picked
        self.prompt = limits.check_text(form.prompt, limits.MODEL_CHARACTERS)
        self.seed = seed
        self.stories = 1  # that the view shows, side by side
        # Where the visitor is in the result, for a link and the code. "stopped" is there while the
        # writing is unfinished: how many stories are whole, and the tokens of the next.
        self.place: dict[str, Any] = {}
        if isinstance(form, SampledPrompt):
            self._read_sampling(form)

    def _read_sampling(self, form: SampledPrompt) -> None:
        self.length = limits.check_integer("max_new_tokens", form.length, 1, limits.NEW_TOKENS)
        temperature = 0 if form.strategy == "greedy" else form.temperature
        penalty = form.frequency_penalty if temperature else 0
        self.sampling = Sampling(temperature, form.top_k, form.top_p, form.no_repeat_ngram, penalty)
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

    def stream(self, writer: Writer, number: int) -> Iterator[Generation]:
        asked = self.prompt, self.length, self.sampling, self.seed
        return self.follow(number, decoding.stream(writer.model, *asked))

    def reach(self, number: int, story: Generation | None) -> None:
        """The stories before this one are whole."""
        if story and (story.ended or story.stuck or story.tokens >= self.length):
            number, story = number + 1, None
        unfinished = number < self.stories
        self.place["stopped"] = [number, story.tokens if story else 0] if unfinished else None

    def begun(self, vocabulary: int) -> tuple[int, ...]:
        """From a link: the tokens of a text as far as the last one that the visitor chose."""
        begun, tokens = self.picked.get("begun", []), range(vocabulary)
        if not isinstance(begun, list) or not all(type(x) is int and x in tokens for x in begun):
            raise InputError("steered_elsewhere")
        return tuple(begun[: self.length + 1])

    @property
    def language(self) -> str:
        return loading.prompt_language(self.prompt, text_language(self.form.language))

    def writer(self, model: str) -> Writer:
        form = self.form
        if limits.check_choice("model", model, loading.CHOICES) != "ngram":
            return loading.choose(model, self.language)
        n = limits.check_integer("n", form.n, 1, LONGEST)
        if form.source != "own":
            return loading.built_in_ngram(self.language, n, form.smoothing)
        corpus = limits.check_text(form.corpus, limits.TOKENIZER_CHARACTERS, allow_blank=True)
        texts = filled_lines(corpus)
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
        levels = model.levels([*decoding.fit_prompt(model, self.prompt, 0)[0], *begun])
        shown = {
            "model": model,
            "levels": levels,
            "script": Script(self.prompt),
            "candidates": upcoming.candidates[:COUNTED_CANDIDATES],
        }
        return {"counts": ("ngram_counts", shown)}
