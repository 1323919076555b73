"""T5's summaries against `generate` and CTranslate2 for speed; or, with --rouge, every method's."""

import argparse
import importlib.util
import json
import statistics
import tempfile
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from nlpdemo import api, settings
from nlpdemo.cli import exit_on_error
from nlpdemo.data import files, sources
from nlpdemo.errors import InputError
from nlpdemo.models import store
from nlpdemo.models.tasks import TRANSLATE
from nlpdemo.topics.summaries import extractive
from nlpdemo.topics.summaries.abstractive import T5

Engine = Callable[[str], str]  # from an article to its summary
Pair = tuple[str, str]  # an article and its reference

# Each data set's language, and how many sentences to take: the Chinese references are headlines.
DATA = {"cnn-dailymail": ("en", 3), "lcsts": ("zh", 1), "csl-titles": ("zh", 1)}
ARTICLES = ("library", "bees", "bridge", "letter")  # in samples/


def pairs(name: str, split: str = "test") -> list[Pair]:
    root = settings.data_folder()
    if root is None or not (root / name).is_dir():
        raise InputError("not_in_data_dir", name=name)
    lines = files.read_text(sources.split_files(root / name)[split]).strip().split("\n")
    return [(row["text"], row["summary"]) for row in map(json.loads, lines)]


def mean_rouge(name: str, method: str, rows: Sequence[Pair]) -> list[float]:
    """F1 of ROUGE-1, ROUGE-2 and ROUGE-L, as percentages. Papers stem, so this does too."""
    language, count = DATA[name]
    scores = [
        api.rouge(api.summarize(text, method, count, language).text, reference, language, stem=True)
        for text, reference in rows
    ]
    each = ((x.rouge1.fmeasure, x.rouge2.fmeasure, x.rougeL.fmeasure) for x in scores)
    return [100 * statistics.mean(column) for column in zip(*each, strict=True)]


def quality(split: str, for_t5: int) -> None:
    print("| Data | Articles | Method | ROUGE-1 | ROUGE-2 | ROUGE-L |\n" + "|---" * 6 + "|")
    for name, (language, _) in DATA.items():
        rows = pairs(name, split)
        runs = [(method, rows) for method in extractive.METHODS]
        if language == "en" and for_t5:
            methods = [T5] if for_t5 >= len(rows) else [*extractive.METHODS, T5]
            runs += [(method, rows[:for_t5]) for method in methods]
        for method, own in runs:
            figures = " | ".join(f"{x:.1f}" for x in mean_rouge(name, method, own))
            print(f"| `{name}` | {len(own)} | {method} | {figures} |", flush=True)


def stock(folder: Path, tokenizer: Any, task: dict[str, Any]) -> Engine:
    import torch
    import transformers

    network: Any = transformers.AutoModelForSeq2SeqLM.from_pretrained(folder, dtype=torch.float32)
    options = {name: value for name, value in task.items() if name != "prefix"}

    def summarize(text: str) -> str:
        ids = network.generate(**tokenizer(task["prefix"] + text, return_tensors="pt"), **options)
        return str(tokenizer.decode(ids[0], skip_special_tokens=True))

    return summarize


def ctranslate(folder: Path, tokenizer: Any, task: dict[str, Any]) -> Engine:
    import ctranslate2

    with tempfile.TemporaryDirectory() as converted:
        converter = ctranslate2.converters.TransformersConverter(str(folder))
        converter.convert(converted, quantization="float32", force=True)
        translator = ctranslate2.Translator(converted, intra_threads=settings.cores())

    def summarize(text: str) -> str:
        (made,) = translator.translate_batch(
            [[*tokenizer.tokenize(task["prefix"] + text), tokenizer.eos_token]],
            beam_size=task["num_beams"],
            length_penalty=task["length_penalty"],
            no_repeat_ngram_size=task["no_repeat_ngram_size"],
            min_decoding_length=task["min_length"] - 1,
            max_decoding_length=task["max_length"] - 1,
        )
        ids = tokenizer.convert_tokens_to_ids(made.hypotheses[0])
        return str(tokenizer.decode(ids, skip_special_tokens=True))

    return summarize


def speed(rounds: int) -> None:
    import transformers

    from benchmarks.speed import race

    transformers.logging.set_verbosity_error()
    folder = store.locate(store.find(TRANSLATE, T5, "en"))
    tokenizer: Any = transformers.AutoTokenizer.from_pretrained(folder)
    task = transformers.AutoConfig.from_pretrained(folder).task_specific_params["summarization"]
    makers = [stock, ctranslate] if importlib.util.find_spec("ctranslate2") else [stock]
    engines: list[Engine] = [lambda text: api.summarize(text, T5).text]
    engines += [make(folder, tokenizer, task) for make in makers]
    articles = [sources.sample_text(f"article-{name}") for name in ARTICLES]

    def run(engine: Engine, text: str, answers: dict[Engine, str]) -> None:
        answers[engine] = engine(text)

    print("| Tokens | Stock | CTranslate2 | Ours | Times stock | As stock |\n" + "|---" * 6 + "|")
    for text in (" ".join(articles[:count]) for count in (1, 2, 4)):
        answers: dict[Engine, str] = {}
        quick, slow, *rival = race([partial(run, x, text, answers) for x in engines], rounds)
        ours, expected, *other = answers.values()
        alike = ", ".join("yes" if own == expected else "no" for own in (ours, *other))
        times = (f"{x:.2f} s" if x else "" for x in (slow, sum(rival), quick))
        cells = [len(tokenizer.tokenize(text)), *times, f"{slow / quick:.1f}", alike]
        print(f"| {' | '.join(map(str, cells))} |", flush=True)


def main() -> None:
    flags = argparse.ArgumentParser("python -m benchmarks.summaries", description=__doc__)
    flags.add_argument("--rouge", action="store_true", help="on the data in NLPDEMO_DATA_DIR")
    flags.add_argument("--split", choices=["validation", "test"], default="test")
    flags.add_argument("--t5", type=int, default=100, help="how many articles T5 is scored on")
    flags.add_argument("--rounds", type=int, default=2, help="of each timing")
    given = flags.parse_args()
    if given.rouge:
        quality(given.split, given.t5)
    else:
        speed(given.rounds)


if __name__ == "__main__":
    exit_on_error(main)
