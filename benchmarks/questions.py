"""Search and reading against plain `transformers` on the same models."""

import itertools
import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
import torch
import transformers
from peft import PeftModel

from benchmarks.speed import race
from nlpdemo import api
from nlpdemo.data import classroom
from nlpdemo.models import store
from nlpdemo.models.catalog import CATALOG
from nlpdemo.models.tasks import ANSWER
from nlpdemo.models.transformer import load_tokenizer
from nlpdemo.topics.answering.spans import LONGEST
from nlpdemo.topics.search.ranking import METHODS, Searching

ASKED = {
    "en": (
        "Where did my brother leave his keys?",
        "My brother left his keys on the kitchen table.",
    ),
    "zh": ("哥哥把钥匙忘在哪里了？", "我哥哥把钥匙忘在厨房里了。"),
}
LONG = {"en": 3000, "zh": 900}  # characters, which take a few windows
PASSAGES = 2000


def reviews(language: str) -> list[str]:
    return classroom.table(f"sample-reviews-{language}").texts


def stock_reader(language: str) -> Callable[[str, str], str]:
    """Its windows go in one batch. They are cut elsewhere than ours, so an answer can differ."""
    folder = store.locate(CATALOG[f"qa-{language}"])
    base = store.locate(store.base_of(folder) or CATALOG[f"qa-{language}"])
    network: Any = transformers.AutoModelForQuestionAnswering.from_pretrained(base)
    if (folder / store.ADAPTER_CONFIG).is_file():
        network = PeftModel.from_pretrained(network, str(folder)).merge_and_unload()
    tokenizer, ours = load_tokenizer(base), store.model_for(ANSWER, CATALOG[f"qa-{language}"])
    cutting = {"truncation": "only_second", "max_length": ours.window, "stride": ours.overlap}
    more = dict.fromkeys(["padding", "return_overflowing_tokens", "return_offsets_mapping"], True)

    @torch.inference_mode()
    def answer(question: str, passage: str) -> str:
        inputs = tokenizer(question, passage, return_tensors="pt", **cutting, **more)
        offsets, _ = inputs.pop("offset_mapping"), inputs.pop("overflow_to_sample_mapping")
        output = network(**inputs)
        own = torch.tensor([[x == 1 for x in row.sequence_ids] for row in inputs.encodings])
        allowed = (own[:, :, None] & own[:, None, :]).triu().tril(LONGEST - 1)
        sums = output.start_logits[:, :, None] + output.end_logits[:, None, :]
        row, first, last = torch.unravel_index(sums.where(allowed, -np.inf).argmax(), sums.shape)
        return passage[offsets[row, first, 0] : offsets[row, last, 1]]

    return answer


def stock_encoder() -> Callable[[Sequence[str]], Any]:
    """As sentence-transformers does it: by length, in batches of 32."""
    folder = store.locate(CATALOG["sentence-vectors"])
    network, tokenizer = transformers.AutoModel.from_pretrained(folder), load_tokenizer(folder)

    @torch.inference_mode()
    def encode(texts: Sequence[str]) -> Any:
        order, means = np.argsort(list(map(len, texts))), []
        for start in range(0, len(order), 32):
            batch = [texts[i] for i in order[start : start + 32]]
            inputs = tokenizer(batch, padding=True, return_tensors="pt")
            means.append((network(**inputs)[0] * inputs["attention_mask"][..., None]).sum(1))
        return torch.nn.functional.normalize(torch.cat(means)).numpy()[np.argsort(order)]

    return encode


def row(name: str, slow: float, quick: float, same: bool) -> None:
    cells = [name, f"{1000 * slow:,.0f} ms", f"{1000 * quick:,.0f} ms", f"{slow / quick:.1f}"]
    print(f"| {' | '.join(cells)} | {'yes' if same else 'no'} |", flush=True)


def reading(language: str) -> None:
    stock, (question, sentence) = stock_reader(language), ASKED[language]
    long = " ".join(reviews(language))[: LONG[language]] + " " + sentence
    for passage, times in ((sentence, 15), (long, 2)):
        ours = partial(api.answer, question, passage)
        quick, slow = race([ours, partial(stock, question, passage)], times)
        same = (found := ours()).candidates[0].text == stock(question, passage)
        row(f"`answer` ({language}), {len(found.tokens):,} tokens", slow, quick, same)


def searching() -> None:
    stock, texts, (question, _) = stock_encoder(), reviews("en"), ASKED["en"]
    encoder, serial = Searching(question, texts).encoder, itertools.count()
    quick, slow = race([partial(encoder.query_vector, question), partial(stock, [question])], 30)
    same = np.allclose(encoder.query_vector(question), stock([question]), atol=1e-4)
    row("A question's vector", slow, quick, same)

    def fresh(count: int) -> list[str]:
        """Passages of five reviews each, that have never been encoded."""
        numbers = itertools.islice(serial, count)
        return [f"{n}. {' '.join(texts[n % 400 :][:5])}" for n in numbers]

    quick, slow = race([lambda: encoder.passage_vectors(fresh(100)), lambda: stock(fresh(100))], 1)
    some = fresh(5)
    same = np.allclose(np.concatenate(encoder.passage_vectors(some)), stock(some), atol=1e-4)
    row("100 passages' vectors", slow, quick, same)

    print(f"\n| {PASSAGES:,} passages | The first question | Each later one |\n|---|---|---|")
    passages = fresh(PASSAGES)
    for method in METHODS:
        seconds = []
        for query in (question, "Was the battery any good?"):
            started = time.perf_counter()
            api.search(query, passages, method)
            seconds.append(f"{time.perf_counter() - started:.2f} s")
        print(f"| `{method}` | {' | '.join(seconds)} |")


if __name__ == "__main__":
    transformers.logging.set_verbosity_error()
    print("| Task | Stock | Ours | Times stock | The same result |\n" + "|---" * 5 + "|")
    for code in ASKED:
        reading(code)
    searching()
