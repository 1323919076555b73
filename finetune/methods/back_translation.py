"""More pairs from English sentences alone: an earlier model writes their Chinese side.

Its mistakes matter little, since the English that the new model learns to write is real
(Sennrich, Haddow and Birch 2016).
"""

from collections.abc import Container, Iterator, Sequence
from pathlib import Path
from typing import Any

import torch
from torch.nn import functional
from tqdm import tqdm
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

from finetune.common.splits import Splits
from finetune.common.training import IGNORED
from finetune.methods.encoder_decoders import POSITIONS
from nlpdemo.data.leakage import fingerprint
from nlpdemo.data.parallel import Pair
from nlpdemo.models.batches import by_length
from nlpdemo.text.blocklist import is_unfit
from nlpdemo.text.normalisation import normalise
from nlpdemo.topics.translation.known_words import unknown_words

BEAMS = 3
MOST_CHARACTERS = 200
KEPT = 0.75  # of the pairs. The worst have left out much of what the English says.


def pairs(
    lines: Sequence[str], teacher: Path, sets: Sequence[Splits[Pair]], known: Container[str]
) -> list[Pair]:
    """None repeats a real pair's sentence, held out or not, or has a word that no real one has."""
    taken = {m for x in sets for pair in x.train + x.validation + x.test for m in pair.marks}
    distinct = {fingerprint(x): x for x in (normalise(line).text for line in dict.fromkeys(lines))}
    new = (x for mark, x in distinct.items() if mark not in taken and len(x) <= MOST_CHARACTERS)
    english = [x for x in new if not unknown_words(x, known) and not is_unfit(x)]
    scored = sorted(_translated(english, teacher), key=lambda item: item[0])
    made = (pair for _, pair in scored[: round(KEPT * len(scored))])
    return [pair for pair in made if pair.zh and taken.isdisjoint(pair.marks)]


@torch.inference_mode()
def _translated(sentences: Sequence[str], teacher: Path) -> Iterator[tuple[float, Pair]]:
    """Each pair, after how hard the teacher finds it to get the English back from its Chinese."""
    device = torch.accelerator.current_accelerator(check_available=True) or "cpu"
    network: Any = AutoModelForSeq2SeqLM.from_pretrained(
        teacher, dtype=torch.float32, use_kernels=False
    ).to(device)
    tokenizer: Any = AutoTokenizer.from_pretrained(teacher)
    characters = 4_000 if device == "cpu" else 100_000
    for batch in tqdm(by_length(list(map(len, sentences)), characters), "Back-translating"):
        english = [sentences[i] for i in batch]
        asked = tokenizer(english, padding=True, return_tensors="pt").to(device)
        longest = min(2 * asked["input_ids"].shape[1] + 4, POSITIONS - 2)
        ids = network.generate(**asked, num_beams=BEAMS, max_length=longest)
        chinese = tokenizer.decode(ids.tolist(), skip_special_tokens=True)
        back = tokenizer(chinese, padding=True, truncation=True, max_length=POSITIONS)
        labels = asked["input_ids"].masked_fill(asked["attention_mask"] == 0, IGNORED)
        logits = network(**back.convert_to_tensors("pt").to(device), labels=labels).logits
        losses = functional.cross_entropy(logits.mT, labels, reduction="none").sum(dim=1)
        means = (losses / asked["attention_mask"].sum(dim=1)).tolist()
        yield from zip(means, map(Pair, english, chinese), strict=True)
