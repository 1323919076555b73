"""The public functions as named HTTP endpoints, with their results as JSON."""

import functools
import inspect
from collections.abc import Callable
from dataclasses import asdict, is_dataclass, replace
from typing import Any

import gradio as gr
from gradio.events import api as add_endpoint

from nlpdemo import api
from nlpdemo.errors import NlpdemoError
from nlpdemo.limits import check_choice
from nlpdemo.models import tasks
from nlpdemo.topics.attention import reading
from nlpdemo.topics.attention.heads import Attention
from nlpdemo.topics.generation import loading
from nlpdemo.topics.search import ranking
from nlpdemo.topics.senses import disambiguation
from nlpdemo.topics.summaries import summarizing
from nlpdemo.topics.tagging import pos
from nlpdemo.topics.tfidf.weighting import TfIdf
from nlpdemo.topics.translation.results import Translation

DENSE_CELLS = 1_000_000
ALIGNMENT_CELLS = 100_000

# Each function, with the only values that a visitor may give as `model`: never a path or an id.
ENDPOINTS: dict[Callable[..., Any], tuple[str, ...]] = {
    api.tokenize: tasks.SEGMENT.models,
    api.tfidf: (),
    api.similarity: tasks.EMBED.models,
    api.neighbors: tasks.EMBED.models,
    api.analogy: tasks.EMBED.models,
    api.senses: (),
    api.disambiguate: disambiguation.METHODS,
    api.sentiment: tasks.CLASSIFY.models,
    api.entities: tasks.TAG_ENTITIES.models,
    api.parts_of_speech: pos.CHOICES,
    api.parse: tasks.PARSE.models,
    api.constituents: tasks.CONSTITUENTS.models,
    api.generate: loading.CHOICES,
    api.next_tokens: loading.CHOICES,
    api.surprise: loading.CHOICES,
    api.chat: (),
    api.fill_mask: tasks.FILL_MASK.models,
    api.attention: reading.ARCHITECTURES,
    api.translate: tasks.TRANSLATE.models,
    api.bleu: (),
    api.search: ranking.CHOICES,
    api.answer: tasks.ANSWER.models,
    api.summarize: summarizing.METHODS,
    api.rouge: (),
}


def register() -> None:
    for function, models in ENDPOINTS.items():
        add_endpoint(_endpoint(function, models), api_name=function.__name__, concurrency_limit=8)


def _endpoint(function: Callable[..., Any], models: tuple[str, ...]) -> Callable[..., Any]:
    signature = inspect.signature(function)

    @functools.wraps(function)
    def endpoint(*values: Any) -> Any:
        arguments = signature.bind(*values).arguments
        try:
            if "model" in arguments:
                check_choice("model", arguments["model"], models)
            return _as_json(function(**arguments))
        except NlpdemoError as error:
            raise gr.Error(str(error), print_exception=False) from None

    # Gradio reads the JSON schema from the hints, and has none for a path or for our results.
    hints = function.__annotations__
    endpoint.__annotations__ = hints | {"return": float if hints["return"] is float else dict}
    if models:
        endpoint.__annotations__["model"] = str
    return endpoint


def _as_json(result: Any) -> Any:
    if isinstance(result, TfIdf):
        return _tfidf_json(result)
    if isinstance(result, Translation):
        return _translation_json(result)
    if isinstance(result, Attention):  # the vectors behind the weights would be megabytes more
        kept = {
            name: getattr(result, name) for name in ("tokens", "causal", "model", "trimmed_tokens")
        }
        return kept | {"weights": _rows(result.weights)}
    return asdict(result) if is_dataclass(result) and not isinstance(result, type) else result


def _rows(shares: Any) -> Any:
    return None if shares is None else shares.astype(float).round(6).tolist()


def _translation_json(made: Translation) -> dict[str, Any]:
    """A long text's whole alignment is nearly all zeros, and its sentences have the rest."""
    small = made.alignment is not None and made.alignment.size <= ALIGNMENT_CELLS
    sentences = [replace(x, alignment=_rows(x.alignment)) for x in made.sentences]
    whole = _rows(made.alignment) if small else None
    return asdict(replace(made, alignment=whole, sentences=sentences))


def _tfidf_json(table: TfIdf) -> dict[str, Any]:
    """Lists of rows while they are small. Past that, the matrix is sent in CSR form."""
    matrix = table.matrix
    documents, terms = matrix.shape
    if documents * terms <= DENSE_CELLS:
        cells = matrix.toarray().tolist()
    else:
        cells = {part: getattr(matrix, part).tolist() for part in ("data", "indices", "indptr")}
    similarity = table.similarity.tolist() if documents**2 <= DENSE_CELLS else None
    return {
        "terms": table.terms,
        "idf": table.idf.tolist(),
        "matrix": cells,
        "similarity": similarity,
    }
