"""A Chinese segmenter's lexicon, and the smaller ones that it is trained with.

If every word of a training sentence were in the lexicon, the network would learn to trust that
blindly. So the text is cut into parts, and each is read with the lexicon of the others.
"""

from collections import Counter
from collections.abc import Sequence

from finetune.methods.syntax_rows import as_the_app_reads, units_of
from nlpdemo.data.examples import Sentence
from nlpdemo.sequence.lexicon import LONGEST, Lexicon, occurrences, spelling

PARTS = 10


class Lexicons:
    def __init__(self, corpus: Sequence[Sentence]) -> None:
        rows = list(dict.fromkeys(corpus))
        self.part_of = {row: PARTS * i // len(rows) for i, row in enumerate(rows)}
        parts, read = [Lexicon(Counter(), Counter()) for _ in range(PARTS)], []
        for row, part in self.part_of.items():
            _, units, words = as_the_app_reads(row, "zh")
            short = (x for x in units_of(words, units) if 0 < len(x) <= LONGEST)
            parts[part].as_word.update(spelling(units[x.start : x.stop]) for x in short)
            read.append((part, units))
        as_word = sum((part.as_word for part in parts), Counter[str]())
        for part, units in read:
            parts[part].as_string.update(word for *_, word in occurrences(units, as_word))
        self.whole = Lexicon(as_word, sum((part.as_string for part in parts), Counter[str]()))
        self.others = [self.whole - part for part in parts]

    def without(self, row: Sentence) -> Lexicon:
        return self.others[self.part_of[row]] if row in self.part_of else self.whole
