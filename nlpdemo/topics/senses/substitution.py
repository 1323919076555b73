"""Chinese has no sense-tagged text to learn from, so each sense is tried out in the sentence.

Another word for that sense takes the word's place. The less BERT's vector changes, the better.
"""

from collections.abc import Sequence

from nlpdemo.models import store
from nlpdemo.models.tasks import FILL_MASK
from nlpdemo.text.blocklist import MASK
from nlpdemo.text.spans import Span
from nlpdemo.topics.attention.encoder import word_vectors
from nlpdemo.topics.senses.lookup import Lexicon, Sense
from nlpdemo.topics.vectors.storage import unit

SUBSTITUTES = 3  # for each sense
REACH = 16  # characters on each side of the word. Every substitute costs one reading of them


def best_substitutes(
    lexicon: Lexicon, text: str, word: Span, senses: Sequence[Sense]
) -> list[tuple[str, float]]:
    """For each sense, a word and its cosine. One with no other word gets "" and 0."""

    def others(sense: Sense) -> list[str]:
        above = [x for concept in lexicon.relatives(sense).hypernyms[:1] for x in concept.chinese]
        return [x for x in (*sense.chinese, *above) if x not in (sense.lemma, MASK)][:SUBSTITUTES]

    choices = list(map(others, senses))
    tried = list(dict.fromkeys([word.text, *(x for own in choices for x in own)]))
    before, after = text[: word.start][-REACH:], text[word.end :][:REACH]
    texts = [(before + x + after, [Span(x, len(before), len(before + x))]) for x in tried]
    vectors = unit(
        word_vectors(store.model_for(FILL_MASK, store.find(FILL_MASK, "bert", "zh")), texts)
    )
    cosines = dict(zip(tried, (vectors @ vectors[0]).tolist(), strict=True))
    best = (max(own, key=cosines.__getitem__, default="") for own in choices)
    return [(x, cosines.get(x, 0.0)) for x in best]
