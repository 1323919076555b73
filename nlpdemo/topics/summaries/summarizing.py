"""Checks a request for a summary, and hands it to the method that it names."""

from os import PathLike

from nlpdemo import limits
from nlpdemo.errors import InputError
from nlpdemo.models import store
from nlpdemo.topics.summaries import extractive
from nlpdemo.topics.summaries.abstractive import T5, Abstract, abstract
from nlpdemo.topics.summaries.extractive import Extract

METHODS = (*extractive.METHODS, T5)
Summary = Extract | Abstract


def summarize(text: str, model: store.Source, sentences: int, language: str) -> Summary:
    count = limits.check_integer("sentences", sentences, 1, limits.ARTICLE_SENTENCES)
    if isinstance(model, str) and model in extractive.METHODS:
        return extractive.extract(text, model, count, language)
    if model != T5 and not (isinstance(model, str | PathLike) and store.entry_for(model)):
        raise InputError("unknown_model", name=model, choices=", ".join(METHODS))
    return abstract(text, model, language)
