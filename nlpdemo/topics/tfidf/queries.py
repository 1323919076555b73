"""A query's words, as the terms that the documents were cut into.

Chinese has no spaces, so the same word is not always cut alike: jieba makes one term of 今天天气,
and another of 小猫. A search for 天气 or 猫 must still find them.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from scipy.sparse import csr_array

from nlpdemo.text.patterns import HAN
from nlpdemo.text.segmentation import search_terms
from nlpdemo.text.stop_words import is_content_word
from nlpdemo.text.traditional import Script
from nlpdemo.topics.tfidf.counting import TokenRules, count_matrix


@dataclass(frozen=True)
class Query:
    counts: csr_array  # (1, terms)
    unknown: list[str]  # its words that no document has
    inside: dict[str, list[str]]  # its words that also stand for other terms, with those terms


def looked_up(query: str, vocabulary: Sequence[str], rules: TokenRules) -> Query:
    bag, known, script = Counter(rules.words(query)), set(vocabulary), Script(query)
    others = {word: _other_cuts(word, vocabulary, known, rules) for word in bag}
    unknown = [script.word(word) for word in bag if word not in known and not others[word]]
    added = Counter({term: bag[word] for word, terms in others.items() for term in terms})
    inside = {script.word(x): [*map(script.word, terms)] for x, terms in others.items() if terms}
    return Query(count_matrix([bag | added], vocabulary), unknown, inside)


def _other_cuts(word: str, terms: Sequence[str], known: set[str], rules: TokenRules) -> list[str]:
    """The longer terms that hold a Chinese word, or failing those, the shorter ones inside it."""
    if not HAN.match(word) or not is_content_word(word):
        return []
    # One character is part of too many words to be looked for in them all, if it is a term itself.
    if word in known and (rules.inner_words or len(word) == 1):
        return []
    longer = [term for term in terms if word in term and term != word]
    return longer if longer or word in known else [x for x in search_terms(word) if x in known]
