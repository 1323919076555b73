"""The public functions.

Offsets are string indices into the text as given. The language is detected unless `language` is
"zh" or "en". `model` also takes a folder or a Hub id. Bad input raises `errors.InputError`, and a
model that cannot be fetched or used raises `errors.ModelError`.
"""

import io
import math
from collections.abc import Sequence
from os import PathLike
from pathlib import Path

from nlpdemo import limits, settings
from nlpdemo.data import files
from nlpdemo.data.tables import table
from nlpdemo.data.tables.sheets import Column
from nlpdemo.data.tables.table import Table
from nlpdemo.errors import InputError
from nlpdemo.models import store
from nlpdemo.models.store import Source
from nlpdemo.text.language import check_language, model_language
from nlpdemo.topics.answering import extraction
from nlpdemo.topics.answering.results import Answer
from nlpdemo.topics.attention import masked_lm, reading
from nlpdemo.topics.attention.heads import Attention
from nlpdemo.topics.attention.masked_lm import Fillings
from nlpdemo.topics.chat import replies
from nlpdemo.topics.chat.replies import Reply
from nlpdemo.topics.classification.sentiment import Verdict, judge, sentiment_language
from nlpdemo.topics.experiments import exports, training
from nlpdemo.topics.experiments.corpus import Corpus
from nlpdemo.topics.experiments.recipe import Recipe
from nlpdemo.topics.experiments.trained import Stop, TrainedClassifier, load_trained
from nlpdemo.topics.generation import decoding, loading
from nlpdemo.topics.generation.decoding import Generation, NextTokens
from nlpdemo.topics.generation.sampling import Sampling
from nlpdemo.topics.generation.surprise import Surprise, score_text
from nlpdemo.topics.parsing import constituents as phrase_structure
from nlpdemo.topics.parsing import dependencies
from nlpdemo.topics.parsing.constituents import Constituents
from nlpdemo.topics.parsing.dependencies import Parse
from nlpdemo.topics.search import ranking
from nlpdemo.topics.search.ranking import Retrieval
from nlpdemo.topics.senses import disambiguation, lookup
from nlpdemo.topics.senses.disambiguation import Disambiguation
from nlpdemo.topics.senses.lookup import Senses
from nlpdemo.topics.summaries import rouge as rouge_score
from nlpdemo.topics.summaries import summarizing
from nlpdemo.topics.summaries.rouge import Rouge
from nlpdemo.topics.summaries.summarizing import Summary
from nlpdemo.topics.tagging import pos
from nlpdemo.topics.tagging.entities import Entities, recognise
from nlpdemo.topics.tagging.pos import PartsOfSpeech
from nlpdemo.topics.tfidf.counting import TokenRules, bag_of_words
from nlpdemo.topics.tfidf.weighting import Scheme, TfIdf, weigh
from nlpdemo.topics.tokenization import tokenizers
from nlpdemo.topics.tokenization.tokenizers import TOKENIZERS, Tokenization
from nlpdemo.topics.translation import bleu as bleu_score
from nlpdemo.topics.translation.bleu import Bleu
from nlpdemo.topics.translation.results import Translation
from nlpdemo.topics.translation.translating import BEAMS, Translating
from nlpdemo.topics.vectors.space import Ranking, space_for


def tokenize(
    text: str,
    tokenizer: str = "word",
    language: str | None = None,
    mode: str = "precise",
    hmm: bool = True,
    dictionary: Sequence[str] | None = None,
    model: Source = "neural",
) -> Tokenization:
    """Cut a text by "char", "word", "wordpiece" or "bpe", or a Chinese one into words by "neural".

    "bpe" is GPT-2's byte-level BPE, and "chat" is that of the instruction-tuned model.
    `mode` ("precise", "full" or "search"), `hmm` and `dictionary` are jieba's, for "word".
    `model` is the segmenter for "neural". The built-in one follows Peking University's standard.
    """
    text = limits.check_text(text, limits.TOKENIZER_CHARACTERS)
    check_language(language)
    limits.check_flags(hmm=hmm)
    match limits.check_choice("tokenizer", tokenizer, TOKENIZERS):
        case "char":
            return tokenizers.by_character(text)
        case "word":
            return tokenizers.by_word(text, mode, hmm, dictionary or ())
        case "neural":
            return tokenizers.by_segmenter(limits.check_text(text, limits.MODEL_CHARACTERS), model)
        case "wordpiece":
            return tokenizers.by_wordpiece(text, language)
        case "chat":
            return tokenizers.by_bpe(text, "bpe-chat")
        case _:
            return tokenizers.by_bpe(text)


def tfidf(
    documents: Sequence[str],
    formula: str = "sklearn",
    remove_stop_words: bool = False,
    language: str | None = None,
    tf: str = "count",
    l2: bool = True,
    drop_single_letters: bool = False,
) -> TfIdf:
    """Weigh each term of each document. The matrix is sparse, and the languages may be mixed.

    `formula` is "sklearn", "textbook", "smoothed" or "smoothed_plus_one", and `tf` is "count",
    "relative" or "log".
    """
    check_language(language)
    limits.check_flags(
        remove_stop_words=remove_stop_words, l2=l2, drop_single_letters=drop_single_letters
    )
    scheme, rules = Scheme(formula, tf, l2), TokenRules(remove_stop_words, drop_single_letters)
    return weigh(bag_of_words(documents, rules), scheme)


def similarity(a: str, b: str, language: str | None = None, model: Source = "skip-gram") -> float:
    """The cosine of two words' vectors."""
    return space_for([a, b], model, language).similarity(a, b)


def neighbors(
    word: str, top: int = 10, language: str | None = None, model: Source = "skip-gram"
) -> Ranking:
    """The words whose vectors point most nearly the same way, by "skip-gram" or "glove".

    A word outside the vocabulary is built from its pieces, which `.pieces` then lists.
    """
    return space_for([word], model, language).neighbors(word, top)


def analogy(
    a: str,
    b: str,
    c: str,
    top: int = 5,
    language: str | None = None,
    model: Source = "skip-gram",
    exclude_inputs: bool = True,
) -> Ranking:
    """a is to b as c is to what? The words nearest b − a + c, other than those three."""
    limits.check_flags(exclude_inputs=exclude_inputs)
    return space_for([a, b, c], model, language).analogy(a, b, c, top, exclude_inputs)


def senses(word: str, language: str | None = None) -> Senses:
    """An English or a Chinese word's senses in WordNet. An inflected form finds its lemma's."""
    return lookup.look_up(word, language)


def disambiguate(
    text: str,
    word: str,
    model: Source = "bert",
    language: str | None = None,
    start: int | None = None,
) -> Disambiguation:
    """The senses of a word in a text, best first, by "bert", "lesk" or "first".

    It is the word's first occurrence from the offset `start` on.
    """
    text = limits.check_text(text, limits.MODEL_CHARACTERS)
    return disambiguation.disambiguate(text, word, model, language, start)


def sentiment(
    text: str, model: Source = "bert", language: str | None = None, neutral: bool = True
) -> Verdict:
    """Positive, neutral or negative, by "bert" or "lstm". All of the text is read.

    `neutral=False` forces a choice between the other two. A model of your own has its own labels.
    """
    text = limits.check_text(text, limits.MODEL_CHARACTERS)
    limits.check_flags(neutral=neutral)
    return judge(text, model, sentiment_language(text, language), neutral)


def entities(text: str, model: Source = "bert", language: str | None = None) -> Entities:
    """People, places and organisations, by "bert", "crf", "hmm" or "lookup". All is read."""
    text = limits.check_text(text, limits.MODEL_CHARACTERS)
    return recognise(text, model, model_language(text, language))


def parts_of_speech(
    text: str, language: str | None = None, model: Source = pos.BEST
) -> PartsOfSpeech:
    """Each word's universal tag, and its finer one: by "bert", by "crf", or in Chinese "jieba".

    The "default" is BERT, unless the operator has set a tagger of their own.
    """
    text = limits.check_text(text, limits.MODEL_CHARACTERS)
    return pos.parts_of_speech(text, model, model_language(text, language))


def parse(text: str, model: Source = "bert", language: str | None = None) -> Parse:
    """Each word with its head and its relation to it, by "bert" or "shift-reduce"."""
    text = limits.check_text(text, limits.MODEL_CHARACTERS)
    return dependencies.parse(text, model, model_language(text, language))


def constituents(text: str, model: Source = "bert", language: str | None = None) -> Constituents:
    """Each sentence's phrase-structure tree."""
    text = limits.check_text(text, limits.MODEL_CHARACTERS)
    return phrase_structure.constituents(text, model, model_language(text, language))


def generate(
    prompt: str,
    model: Source = loading.BEST,
    max_new_tokens: int = 40,
    temperature: float | None = None,
    top_k: int = 50,
    top_p: float = 0.95,
    seed: int | None = None,
    no_repeat_ngram: int = 0,
    language: str | None = None,
    frequency_penalty: float | None = None,
) -> Generation:
    """Continue a prompt with its language's "best" model, or its "gpt2", "lstm" or "ngram".

    The best is GPT-2 in English, and in Chinese "bert", which was taught to write left to right.
    The temperature is 1 with no frequency penalty, but for "bert" they are 0.5 and 1.5. A
    temperature of 0 is greedy, with no penalty unless given. A `top_k` of 0 keeps every token.
    """
    prompt = limits.check_text(prompt, limits.MODEL_CHARACTERS)
    writer = loading.choose(model, loading.prompt_language(prompt, language)).model
    if temperature is None:
        temperature = writer.sampling.temperature
    if frequency_penalty is None:
        frequency_penalty = writer.sampling.frequency_penalty if temperature else 0
    sampling = Sampling(temperature, top_k, top_p, no_repeat_ngram, frequency_penalty)
    *_, finished = decoding.stream(writer, prompt, max_new_tokens, sampling, seed)
    return finished


def next_tokens(
    prompt: str, top: int = 10, model: Source = loading.BEST, language: str | None = None
) -> NextTokens:
    """The likeliest next tokens, with the model's own probabilities."""
    prompt = limits.check_text(prompt, limits.MODEL_CHARACTERS)
    top = limits.check_integer("top", top, 1, limits.RESULTS)
    writer = loading.choose(model, loading.prompt_language(prompt, language)).model
    return decoding.next_tokens(writer, prompt, top, writer.sampling)


def surprise(
    text: str, model: Source = loading.BEST, language: str | None = None, whole: bool = False
) -> Surprise:
    """How likely the model finds each token, and the perplexity. `whole` also scores the ending."""
    text = limits.check_text(text, limits.MODEL_CHARACTERS)
    limits.check_flags(whole=whole)
    return score_text(
        loading.choose(model, loading.prompt_language(text, language)).model, text, whole
    )


def chat(
    message: str,
    documents: Sequence[str] | None = None,
    temperature: float = 0.7,
    seed: int | None = None,
    language: str | None = None,
    max_new_tokens: int = replies.NEW_TOKENS,
) -> Reply:
    """An instruction-tuned model's reply, from what it has learnt or from `documents`.

    Where those do not all fit its context, it gets the passages that match the message best.
    The built-in model reads English only, and what it says may be false.
    """
    *_, finished = replies.stream(
        message,
        documents,
        sampling=Sampling(temperature),
        seed=seed,
        max_new_tokens=max_new_tokens,
        language=language,
    )
    return finished


def fill_mask(
    text: str,
    top: int = 5,
    model: Source = "bert",
    language: str | None = None,
    words: bool = False,
) -> Fillings:
    """BERT's likeliest tokens for the gap that is written [MASK]. `words` adds Chinese words."""
    limits.check_flags(words=words)
    text = limits.check_text(text, limits.MODEL_CHARACTERS)
    top = limits.check_integer("top", top, 1, limits.RESULTS)
    language = model_language(masked_lm.GAP.sub(" ", text), language)
    return masked_lm.fill(text, top, model, language, words)


def attention(text: str, model: Source = "bert", language: str | None = None) -> Attention:
    """What each token takes from each other, in every layer and head of "bert" or "gpt2"."""
    text = limits.check_text(text, limits.MODEL_CHARACTERS)
    return reading.attention(text, model, model_language(text, language), limits.ATTENTION_TOKENS)


def translate(
    text: str,
    model: Source = "transformer",
    language: str | None = None,
    to: str | None = None,
    beams: int = BEAMS,
) -> Translation:
    """Between Chinese and English by "transformer", "attention" or "gru". One beam is greedy.

    "t5" translates English `to` "fr", "de" or "ro". Do not rely on a result that is `.unsure`.
    """
    text = limits.check_text(text, limits.TRANSLATED_CHARACTERS)
    return Translating(text, model, model_language(text, language), to).finish(beams)


def bleu(
    hypotheses: Sequence[str],
    references: Sequence[str] | Sequence[Sequence[str]],
    language: str | None = None,
) -> Bleu:
    """How many of the translations' n-grams their references have, from 0 to 100, as sacreBLEU.

    There is a reference for each hypothesis, or several such lists.
    """
    return bleu_score.bleu(hypotheses, references, language)


def search(
    query: str,
    documents: Sequence[str],
    model: Source = "embedding",
    language: str | None = None,
) -> Retrieval:
    """Rank the documents by "embedding", "bm25", "tfidf", or a "hybrid" of the first two.

    The languages may be mixed. Documents are encoded once, so a later query is quick.
    """
    check_language(language)
    return ranking.search(query, documents, model)


def answer(
    question: str, context: str, model: Source = "bert", language: str | None = None
) -> Answer:
    """The span of `context` that answers the question. If none is found, `.text` is empty."""
    return extraction.answer(question, context, model, language)


def summarize(
    text: str, model: Source = "textrank", sentences: int = 3, language: str | None = None
) -> Summary:
    """So many of an article's `sentences`: the best by "textrank", or the first by "lead".

    "t5" writes a summary of its own, of English only, and chooses the length itself.
    """
    text = limits.check_text(text, limits.ARTICLE_CHARACTERS)
    return summarizing.summarize(text, model, sentences, model_language(text, language))


def rouge(summary: str, reference: str, language: str | None = None, stem: bool = False) -> Rouge:
    """ROUGE-1, ROUGE-2 and ROUGE-L, from 0 to 1, as `rouge-score`. Chinese goes by the character.

    `.score` is ROUGE-1's F1. `stem` lets "opens" match "opened".
    """
    summary = limits.check_text(summary, limits.ARTICLE_CHARACTERS)
    reference = limits.check_text(reference, limits.REFERENCE_CHARACTERS)
    limits.check_flags(stem=stem)
    return rouge_score.rouge(summary, reference, language, stem)


def read_table(
    path: Source | io.StringIO,
    text_column: Column = None,
    label_column: Column = None,
    header: bool | None = None,
    labelled: bool = True,
) -> Table:
    """Texts and their labels from a CSV, TSV, xlsx, JSON or text file, or from pasted text.

    A column is found by its name or its content, or else given by name or by position from 1.
    `header` says whether the table's first row is one, and `labelled=False` reads only texts.
    Each row that is not read has its line in `.skipped`, and its reason in `.reasons`.
    """
    limits.check_flags(header=header is not None and header, labelled=labelled)
    if isinstance(path, io.StringIO):
        file = files.pasted(limits.check_text(path.getvalue(), limits.CORPUS_CHARACTERS))
    else:
        file = files.load(_path(path), limited=True)
    return table.read_file(file, text_column, label_column, labelled, header)


def train_classifier(
    table: Table,
    model: str = "logistic",
    features: str = "tfidf",
    *,
    unit: str = Recipe.unit,
    ngrams: int = Recipe.ngrams,
    vocabulary: int = Recipe.vocabulary,
    learning_rate: float = Recipe.learning_rate,
    hidden: int = Recipe.hidden,
    epochs: int | None = None,
    class_weights: bool = False,
    pretrained: bool = True,
    bidirectional: bool = True,
    seed: int = Recipe.seed,
    seconds: float | None = None,
    stop_at: float | None = None,
) -> TrainedClassifier:
    """Split the table, train a model, keep its best state on validation, and score it on test.

    `model` is "naive_bayes", "logistic", "mlp", "cnn", "rnn", "gru" or "lstm", and `features` is
    "tfidf" or "bow". Training ends after `seconds`, by default the page's time budget.
    `stop_at` ends it at that position on its curve instead, which repeats a run that was stopped.
    """
    recipe = Recipe(
        *(model, features, unit, ngrams, vocabulary, learning_rate, hidden, epochs),
        *(class_weights, pretrained, bidirectional, seed),
    )
    stop = None if stop_at is None else Stop(limits.check_number("stop_at", stop_at, 0, math.inf))
    if seconds is None:
        seconds = math.inf if stop else settings.training_seconds()
    budget = limits.check_number("seconds", seconds, 0.001, math.inf)
    return training.finished(training.train(Corpus(table, recipe.seed), recipe, budget, stop))


def load_classifier(path: Source) -> TrainedClassifier:
    """A classifier that was saved: its folder, the zip that the page gives, or its Hub id."""
    entry = None if _path(path).suffix.lower() == ".zip" else store.entry_for(path)
    if entry:
        return store.load(entry, load_trained)
    return exports.unpack(files.load(Path(path), limited=True))


def _path(path: object) -> Path:
    if not isinstance(path, str | PathLike):
        raise InputError("not_a_path")
    return Path(path)
