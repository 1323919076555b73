"""The public functions.

Offsets are string indices into the text as given. The language is detected unless `language` is
"zh" or "en". `model` also takes a folder or a Hub id. Bad input raises `errors.InputError`, and a
model that cannot be fetched or used raises `errors.ModelError`.
"""

from collections.abc import Sequence

from nlpdemo import limits
from nlpdemo.classification.sentiment import Verdict, judge
from nlpdemo.generation import decoding
from nlpdemo.generation.decoding import Generation, NextTokens
from nlpdemo.generation.sampling import Sampling
from nlpdemo.models.store import Source
from nlpdemo.tagging.entities import Entities, recognise
from nlpdemo.text.language import check_language, model_language
from nlpdemo.tfidf.counting import TokenRules, bag_of_words
from nlpdemo.tfidf.weighting import Scheme, TfIdf, weigh
from nlpdemo.tokenization import tokenizers
from nlpdemo.tokenization.tokenizers import TOKENIZERS, Tokenization
from nlpdemo.vectors.space import Ranking, space_for


def tokenize(
    text: str,
    tokenizer: str = "word",
    language: str | None = None,
    mode: str = "precise",
    hmm: bool = True,
    dictionary: Sequence[str] | None = None,
) -> Tokenization:
    """Cut a text by "char", "word", "wordpiece" or "bpe".

    `mode` ("precise", "full" or "search"), `hmm` and `dictionary` are jieba's, for Chinese words.
    """
    text = limits.check_text(text, limits.TOKENIZER_CHARACTERS)
    check_language(language)
    limits.check_flags(hmm=hmm)
    match limits.check_choice("tokenizer", tokenizer, TOKENIZERS):
        case "char":
            return tokenizers.by_character(text)
        case "word":
            return tokenizers.by_word(text, mode, hmm, dictionary or ())
        case "wordpiece":
            return tokenizers.by_wordpiece(text, language)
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
    """The words whose vectors point most nearly the same way."""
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


def sentiment(text: str, model: Source = "bert", language: str | None = None) -> Verdict:
    """Positive or negative, by "bert" or "lstm". All of the text is read.

    A model of your own answers with its own labels.
    """
    text = limits.check_text(text, limits.MODEL_CHARACTERS)
    return judge(text, model, model_language(text, language))


def entities(text: str, model: Source = "bert", language: str | None = None) -> Entities:
    """People, places and organisations, as whole-word spans. All of the text is read."""
    text = limits.check_text(text, limits.MODEL_CHARACTERS)
    return recognise(text, model, model_language(text, language))


def generate(
    prompt: str,
    model: Source = "gpt2",
    max_new_tokens: int = 40,
    temperature: float = 1.0,
    top_k: int = 50,
    top_p: float = 0.95,
    seed: int | None = None,
    no_repeat_ngram: int = 0,
    language: str | None = None,
) -> Generation:
    """Continue a prompt. A temperature of 0 is greedy; a `top_k` of 0 keeps every token."""
    prompt = limits.check_text(prompt, limits.MODEL_CHARACTERS)
    sampling = Sampling(temperature, top_k, top_p, no_repeat_ngram)
    writer = decoding.model_for(prompt, model, language)
    *_, finished = decoding.stream(writer, prompt, max_new_tokens, sampling, seed)
    return finished


def next_tokens(
    prompt: str, top: int = 10, model: Source = "gpt2", language: str | None = None
) -> NextTokens:
    """The likeliest next tokens, with the model's own probabilities."""
    prompt = limits.check_text(prompt, limits.MODEL_CHARACTERS)
    top = limits.check_integer("top", top, 1, limits.RESULTS)
    writer = decoding.model_for(prompt, model, language)
    return decoding.next_tokens(writer, prompt, top, Sampling())
