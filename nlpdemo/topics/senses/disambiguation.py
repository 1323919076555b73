"""Which sense a word has in a text: the first one, Lesk's, or BERT's."""

from dataclasses import dataclass, field

from scipy.special import softmax

from nlpdemo import limits
from nlpdemo.errors import InputError
from nlpdemo.models import store
from nlpdemo.models.tasks import DISAMBIGUATE
from nlpdemo.text.normalisation import spelling
from nlpdemo.text.patterns import HAN
from nlpdemo.text.segmentation import find_word, segment
from nlpdemo.text.spans import Span
from nlpdemo.topics.senses import lesk
from nlpdemo.topics.senses.lesk import Overlap
from nlpdemo.topics.senses.lookup import Lexicon, Sense, word_language
from nlpdemo.topics.senses.substitution import best_substitutes
from nlpdemo.topics.tagging.pos import parts_of_speech

METHODS = ("first", "lesk", "bert")
REACH = 200  # characters on each side of the word that count as its context

_CLASSES = {"NN": "noun", "VB": "verb", "JJ": "adjective", "RB": "adverb"}  # by the Penn tag
_INFLECTED = ("NNS", "VBD", "VBG", "VBN", "VBZ", "JJR", "JJS")


@dataclass(frozen=True)
class Candidate(Sense):
    # "first": 1 over its place. "lesk": the words shared. "bert": a probability, or in Chinese the
    # cosine with the substitute.
    score: float
    overlaps: tuple[Overlap, ...] = ()  # Lesk's
    evidence: dict[str, float] = field(default_factory=dict)  # the terms of BERT's logit
    substitute: str = ""


@dataclass(frozen=True)
class Disambiguation:
    word: Span
    senses: list[Candidate]  # best first
    context: Span  # the part of the text that was read
    model: str
    language: str


def disambiguate(
    text: str, word: str, model: store.Source, language: str | None, start: int | None
) -> Disambiguation:
    language = word_language(word, language)
    lexicon = Lexicon(text + word, language)
    senses = lexicon.senses(word := word.strip())
    target = locate(lexicon, text, word, start)
    context = surroundings(text, target)
    inside = target.shifted(-context.start)
    name = str(model)
    if model in ("first", "lesk"):
        senses = senses if language == "zh" else _as_tagged(senses, context.text, inside)
    if model == "first":
        found = [Candidate(**vars(x), score=1 / place) for place, x in enumerate(senses, 1)]
    elif model == "lesk":
        shared = lesk.overlaps(lexicon, words_in(context), target, senses)
        found = [
            Candidate(**vars(x), score=len(own), overlaps=tuple(own))
            for x, own in zip(senses, shared, strict=True)
        ]
    elif (model, language) == ("bert", "zh"):
        tried = best_substitutes(lexicon, text, target, senses)
        found = [
            Candidate(**vars(x), score=cosine, substitute=other)
            for x, (other, cosine) in zip(senses, tried, strict=True)
        ]
    else:
        entry = store.find(DISAMBIGUATE, model, language)
        terms = store.model_for(DISAMBIGUATE, entry).evidence(lexicon, context.text, inside, word)
        chances, name = softmax([sum(own.values()) for own in terms]), entry.name
        found = [
            Candidate(**vars(x), score=float(chance), evidence=own)
            for x, chance, own in zip(senses, chances, terms, strict=True)
        ]
    ranked = sorted(found, key=lambda x: -x.score)  # a tie goes to the earlier sense
    return Disambiguation(target, ranked, context, name, language)


def locate(lexicon: Lexicon, text: str, word: str, start: int | None) -> Span:
    """Its first occurrence from `start` on: as it is spelt, or else in another form."""
    start = limits.check_integer("start", start or 0, 0, len(text))
    rest = Span(text[start:], start, len(text))
    spelt = (at := find_word(word, rest.text)) and at.shifted(start)
    if HAN.search(word):  # a word of its own goes before a part of a longer one
        found = next((x for x in words_in(rest) if spelling(x.text) == spelling(word)), spelt)
    else:
        forms = (x for x in words_in(rest) if spelling(word) in lexicon.forms(spelling(x.text)))
        found = spelt or next(forms, None)
    if found is None:
        raise InputError("word_not_in_text", word=word)
    return found


def surroundings(text: str, word: Span) -> Span:
    """It ends at a space if there is one, so that no English word is cut."""
    start, end = max(word.start - REACH, 0), min(word.end + REACH, len(text))
    start = max(text.find(" ", start, min(start + 20, word.start)) + 1, start) if start else 0
    if end < len(text) and (space := text.rfind(" ", max(end - 20, word.end), end)) >= 0:
        end = space
    return Span(text[start:end], start, end)


def words_in(part: Span) -> list[Span]:
    """With offsets into the whole text."""
    return [x.shifted(part.start) for x in segment(part.text)]


def _as_tagged(senses: list[Sense], text: str, word: Span) -> list[Sense]:
    """The senses with the tagger's part of speech, if any has it. A past "saw" is "see" first."""
    tokens = parts_of_speech(text, "crf", "en").tokens
    tag = next((x.fine_tag for x in tokens if (x.start, x.end) == (word.start, word.end)), "")
    fitting = [sense for sense in senses if sense.pos == _CLASSES.get(tag[:2])] or senses
    return sorted(fitting, key=lambda x: (x.lemma == spelling(word.text)) == (tag in _INFLECTED))
