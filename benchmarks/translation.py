"""Translation against `transformers`' `generate` on the same model, and against CTranslate2."""

import importlib.util
import tempfile
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import torch
import transformers

from benchmarks.speed import race
from nlpdemo import api, limits
from nlpdemo.data import classroom
from nlpdemo.models import store
from nlpdemo.models.tasks import TRANSLATE
from nlpdemo.text.sentences import sentence_spans

Engine = Callable[[Sequence[str], int], list[str]]  # from sentences and a beam width
CASES = {  # the model, the source's language, and its instruction
    "Transformer, from Chinese": ("transformer", "zh", ""),
    "Transformer, from English": ("transformer", "en", ""),
    "t5-small, into French": ("t5", "en", "translate English to French: "),
}
SENTENCES = {
    "en": "My brother left his keys on the kitchen table.",
    "zh": "我哥哥把钥匙忘在厨房里了。",
}


def stock(folder: Path, instruction: str) -> Engine:
    """All the sentences go in one batch, which is `generate` at its best."""
    network: Any = transformers.AutoModelForSeq2SeqLM.from_pretrained(folder, dtype=torch.float32)
    tokenizer: Any = transformers.AutoTokenizer.from_pretrained(folder)

    def translate(sentences: Sequence[str], beams: int) -> list[str]:
        inputs = tokenizer([instruction + x for x in sentences], padding=True, return_tensors="pt")
        longest = 2 * inputs["input_ids"].shape[1] + 10
        ids = network.generate(**inputs, num_beams=beams, max_length=longest)
        return list(tokenizer.decode(ids.tolist(), skip_special_tokens=True))

    return translate


def ctranslate(folder: Path, instruction: str) -> Engine:
    import ctranslate2

    tokenizer: Any = transformers.AutoTokenizer.from_pretrained(folder)
    with tempfile.TemporaryDirectory() as converted:
        converter = ctranslate2.converters.TransformersConverter(str(folder))
        converter.convert(converted, quantization="float32", force=True)
        translator = ctranslate2.Translator(converted, intra_threads=torch.get_num_threads())

    def translate(sentences: Sequence[str], beams: int) -> list[str]:
        rows = [[*tokenizer.tokenize(instruction + x), tokenizer.eos_token] for x in sentences]
        longest = 2 * max(map(len, rows)) + 10
        made = translator.translate_batch(rows, beam_size=beams, max_decoding_length=longest)
        return [tokenizer.convert_tokens_to_string(x.hypotheses[0]) for x in made]

    return translate


def main() -> None:
    transformers.logging.set_verbosity_error()
    makers = [stock, ctranslate] if importlib.util.find_spec("ctranslate2") else [stock]
    print("| Model | Input | Beams | Stock | CTranslate2 | Ours | Times stock | As stock |")
    print("|---" * 8 + "|")
    for name, (model, language, instruction) in CASES.items():
        folder = store.locate(store.find(TRANSLATE, model, language))
        engines = [make(folder, instruction) for make in makers]
        reviews = " ".join(classroom.table(f"sample-reviews-{language}").texts)
        long = reviews[: sentence_spans(reviews[: limits.TRANSLATED_CHARACTERS])[-1].start]
        for text, beams in ((SENTENCES[language], 1), (SENTENCES[language], 4), (long, 4)):
            sentences = [span.text for span in sentence_spans(text)]
            ours = partial(api.translate, text, model, language, None, beams)
            others = [partial(engine, sentences, beams) for engine in engines]
            quick, slow, *rival = race([ours, *others], 1 if text is long else 15)
            expected = engines[0](sentences, beams)
            answers = [[x.text for x in ours().sentences], *(run() for run in others[1:])]
            alike = ", ".join(str(sum(map(str.__eq__, own, expected))) for own in answers)
            times = (f"{1000 * x:,.0f} ms" if x else "" for x in (slow, sum(rival), quick))
            size = f"{len(sentences)} sentence{'s' * (text is long)}"
            cells = [name, size, beams, *times, f"{slow / quick:.1f}", alike]
            print(f"| {' | '.join(map(str, cells))} |", flush=True)


if __name__ == "__main__":
    main()
