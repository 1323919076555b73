"""BLEU in each direction, through the public function: overall, by length, and by its warning."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from sacrebleu import corpus_chrf
from tqdm import tqdm

from nlpdemo import api
from nlpdemo.data.parallel import Pair
from nlpdemo.errors import InputError
from nlpdemo.models.folder import Score
from nlpdemo.models.store import Source
from nlpdemo.topics.translation.lengths import SHORTEST, band


@dataclass(frozen=True)
class Attempt:
    source: str
    reference: str
    text: str
    unsure: bool


def scores(model: Source, tests: Mapping[str, Sequence[Pair]]) -> list[Score]:
    return [
        score(model, name, [pair.starting_with(language) for pair in pairs], language, to)
        for name, pairs in tests.items()
        for language, to in (("zh", "en"), ("en", "zh"))
    ]


def score(
    model: Source, name: str, rows: Sequence[tuple[str, str]], language: str, to: str
) -> Score:
    def attempt(source: str, reference: str) -> Attempt:
        try:
            made = api.translate(source, model, language, to)
        except InputError as error:
            if error.code not in ("sentence_too_long", "text_too_long"):
                raise
            return Attempt(source, reference, "", True)  # a refusal scores as nothing written
        return Attempt(source, reference, made.text, made.unsure)

    def part(own: Sequence[Attempt]) -> dict[str, Any]:
        texts, references = [x.text for x in own], [x.reference for x in own]
        bleu = api.bleu(texts, references, "zh" if to == "zh" else "en").score if own else None
        return {"count": len(own), "bleu": bleu and round(bleu, 2)}

    made = [attempt(*row) for row in tqdm(rows, f"{name} {language}→{to}", mininterval=5)]
    bands = range(len(SHORTEST[language]))
    details = {
        "chrf": round(corpus_chrf([x.text for x in made], [[x.reference for x in made]]).score, 2),
        "by_length": [part([x for x in made if band(x.source, language) == i]) for i in bands],
        "sure": part([x for x in made if not x.unsure]),
        "unsure": part([x for x in made if x.unsure]),
    }
    return Score(name, "test", f"BLEU {language}→{to}", part(made)["bleu"], len(made), details)
