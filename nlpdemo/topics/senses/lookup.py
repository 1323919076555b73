"""A word's senses, each with what WordNet says of it."""

import re
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from nlpdemo import limits, settings
from nlpdemo.errors import InputError
from nlpdemo.text.blocklist import MASK, is_blocked
from nlpdemo.text.language import check_language
from nlpdemo.text.normalisation import normalise
from nlpdemo.text.patterns import HAN
from nlpdemo.text.traditional import Script

if TYPE_CHECKING:
    from nltk.corpus.reader.wordnet import Synset

# WordNet marks an insult by a link to one of these, or by saying so in its definition.
_UNFIT_USAGE = {"obscenity.n.02", "ethnic_slur.n.01", "disparagement.n.01"}
_INSULT = re.compile(
    r"\b(?:offensive|derogatory|disparaging|obscene|vulgar)\b[^;]{0,20}\b(?:term|name|slang|word)"
)
# A dictionary has to speak of these, though they hold words of the blocklist.
_BIOLOGY = re.compile(
    r"\b(?:the|one|same|either|opposite|male|female|other|of|on|or|own) sex\b(?! act)"
    r"|\bsex (?:cell|chromosome)|\bsexual(?:ly)? (?:attract|orientation|reproduc)"
)


@dataclass(frozen=True)
class Concept:
    """A synset: the words that can mean one thing. Unfit text is masked, but never an id."""

    id: str  # as NLTK names it: "bank.n.01"
    english: tuple[str, ...]
    chinese: tuple[str, ...]
    definition: str


@dataclass(frozen=True)
class Sense(Concept):
    lemma: str  # the word that has this sense, in its dictionary form
    rank: int  # among that lemma's senses with this part of speech, from 1
    pos: str  # "noun", "verb", "adjective" or "adverb"
    keys: tuple[str, ...]  # a WordNet 3.0 sense key for each English lemma, the word's own first
    lemmas: tuple[str, ...]  # in both languages
    examples: tuple[str, ...]
    antonyms: tuple[str, ...]
    hypernyms: tuple[str, ...]  # ids, by the shortest way from its own hypernym to the top

    @property
    def gloss(self) -> str:
        """The definition and the examples, as WordNet prints them."""
        return "; ".join([self.definition, *(f"“{example}”" for example in self.examples)])


@dataclass(frozen=True)
class Senses:
    word: str
    senses: list[Sense]
    language: str


@dataclass(frozen=True)
class Relatives:
    hypernyms: list[Concept]  # as in `Sense`
    hyponyms: list[Concept]


class Lexicon:
    """Both wordnets, with Chinese words spelt in the visitor's own characters."""

    def __init__(self, given: str, language: str) -> None:
        from nlpdemo.topics.senses import wordnet  # NLTK takes a second to import

        self._script = Script(given)
        self.chinese, self.english = wordnet.chinese(needed=language == "zh"), wordnet.english()
        self.lock, self._parts_of_speech = wordnet.lock, wordnet.PARTS_OF_SPEECH

    def entries(self, word: str) -> list[tuple[str, int, "Synset"]]:
        """A word's lemmas, ranks and synsets."""
        word = normalise(word).text.strip()
        with self.lock:
            if not HAN.search(word):
                return self.english.entries(word)
            # The Chinese senses have no order. Those that come first in English are put first.
            synsets = sorted(self.chinese.synsets(word), key=lambda x: int(x.name()[-2:]))
        groups = ([x for x in synsets if x.pos() in pos] for pos in ("n", "v", "as", "r"))
        return [(word, rank, x) for group in groups for rank, x in enumerate(group, 1)]

    def forms(self, word: str) -> frozenset[str]:
        """An English word in lower case, and each lemma of which it may be a form."""
        return frozenset([word, *(x for pos in "nvar" for x in self.english.base_forms(word, pos))])

    def senses(self, word: str) -> list[Sense]:
        found = [self._sense(*entry) for entry in self.entries(word)]
        if not found:
            raise InputError(f"not_in_wordnet_{'zh' if HAN.search(word) else 'en'}", word=word)
        return found

    def synset(self, sense: Concept) -> "Synset":
        with self.lock:
            return self.english.synset(sense.id)

    def concept(self, synset: "Synset") -> Concept:
        english = [name.replace("_", " ") for name in synset.lemma_names()]
        words = self._shown(english, synset), self._shown(self.chinese.lemmas(synset), synset)
        return Concept(synset.name(), *words, *self._shown([synset.definition()], synset))

    def relatives(self, sense: Sense) -> Relatives:
        with self.lock:
            synset = self.synset(sense)
            below = sorted(synset.hyponyms() + synset.instance_hyponyms())
            return Relatives(*([*map(self.concept, x)] for x in (ancestors(synset), below)))

    def _sense(self, lemma: str, rank: int, synset: "Synset") -> Sense:
        with self.lock:
            concept = self.concept(synset)
            lemmas = sorted(synset.lemmas(), key=lambda x: x.name().lower() != lemma)
            # An antonym is that of a word, not of a synset. A Chinese word takes all of them.
            own = lemmas if HAN.search(lemma) else lemmas[:1]
            opposites = [x for word in own for x in word.antonyms()]
            antonyms = [x.name().replace("_", " ") for x in opposites]
            antonyms += [word for x in opposites for word in self.chinese.lemmas(x.synset())]
            return Sense(
                **vars(concept),
                lemma=self._script.word(lemma.replace("_", " ")),
                rank=rank,
                pos=self._parts_of_speech[synset.pos()],
                keys=tuple(x.key() for x in lemmas),
                lemmas=concept.english + concept.chinese,
                examples=self._shown(synset.examples(), synset),
                antonyms=self._shown(antonyms, synset),
                hypernyms=tuple(x.name() for x in ancestors(synset)),
            )

    def _shown(self, texts: Iterable[str], synset: "Synset") -> tuple[str, ...]:
        """All is masked for an unfit sense, and for another only a text that is unfit itself."""
        with self.lock:
            usage = [x.name() for own in (synset, *synset.lemmas()) for x in _usage(own)]
        definition = synset.definition()
        insults = _UNFIT_USAGE.intersection(usage) or _INSULT.search(definition)
        unfit = _is_blocked(definition) or (insults and settings.blocklist())
        shown = (MASK if unfit or _is_blocked(x) else self._script.word(x) for x in texts)
        return tuple(dict.fromkeys(shown))


def _usage(owner: Any) -> list["Synset"]:
    """A synset links to synsets, and a lemma to lemmas."""
    return [x.synset() if hasattr(x, "synset") else x for x in owner.usage_domains()]


def _is_blocked(text: str) -> bool:
    return is_blocked(_BIOLOGY.sub("", text))


def ways_up(synset: "Synset") -> dict["Synset", list["Synset"]]:
    """Breadth first: for the synset and each above it, those passed on the shortest way there."""
    ways: dict[Synset, list[Synset]] = {synset: []}
    waiting = deque([synset])
    while waiting:
        below = waiting.popleft()
        for above in hypernyms(below):
            if above not in ways:
                ways[above] = [*ways[below], below]
                waiting.append(above)
    return ways


def hypernyms(synset: "Synset") -> list["Synset"]:
    return sorted(synset.hypernyms() + synset.instance_hypernyms())


def ancestors(synset: "Synset") -> list["Synset"]:
    """From its own hypernym to the nearest top."""
    return next([*way, top] for top, way in ways_up(synset).items() if not hypernyms(top))[1:]


def word_language(word: str, language: str | None = None) -> str:
    """One word is too little to detect a language by, but its script tells."""
    found = (
        "zh"
        if HAN.search(normalise(limits.check_text(word, limits.WORD_CHARACTERS)).text)
        else "en"
    )
    if check_language(language) not in (None, found):
        raise InputError(f"not_in_wordnet_{language}", word=word)
    return found


def look_up(word: str, language: str | None = None) -> Senses:
    language = word_language(word, language)
    return Senses(word.strip(), Lexicon(word, language).senses(word.strip()), language)
