"""One visitor alone: our public functions against the stock pipelines, taking turns."""

import random
import statistics
import time
from collections.abc import Callable, Sequence
from functools import partial
from itertools import count

import numpy as np
import torch
import transformers

from benchmarks import llama_cpp, stock
from nlpdemo import api
from nlpdemo.data import classroom
from nlpdemo.topics.generation.loading import choose

PROMPT, NEW_TOKENS = "Deep in the forest there was a small", 64
SENTENCES = {
    "en": "Marie Curie left Warsaw for Paris, and she never regretted it.",
    "zh": "张三在北京大学读书，他很喜欢那里的图书馆。",
}


def race(runs: Sequence[Callable[[], object]], rounds: int) -> list[float]:
    """Each one's median seconds. A first round warms them up, and is not counted."""
    times: list[list[float]] = [[] for _ in runs]
    for _ in range(rounds + 1):
        for run, own in zip(runs, times, strict=True):
            time.sleep(0.02)  # for the other's threads to stop spinning
            started = time.perf_counter()
            run()
            own.append(time.perf_counter() - started)
    return [statistics.median(own[1:]) for own in times]


def mixed(language: str) -> list[str]:
    """200 texts, each one to four of the sample reviews."""
    draw, texts = random.Random(0), classroom.table(f"sample-reviews-{language}").texts
    return [" ".join(draw.sample(texts, draw.choice([1, 1, 1, 2, 4]))) for _ in range(200)]


def bandwidth() -> float:
    """Bytes a second, for a product that only has to read a matrix far larger than the cache."""
    matrix, vector = np.ones((50_000, 2_000), np.float32), np.ones(2_000, np.float32)
    tensor = torch.from_numpy(matrix)
    return matrix.nbytes / min(race([lambda: matrix @ vector, tensor.sum], 5))


def row(name: str, theirs: float, ours: float, unit: str = "ms") -> None:
    scale = 1000 if unit == "ms" else 1
    cells = [f"{scale * seconds:.1f} {unit}" for seconds in (theirs, ours)]
    print(f"| {name} | {' | '.join(cells)} | {theirs / ours:.1f} |", flush=True)


def main() -> None:
    transformers.logging.set_verbosity_error()
    pipelines = stock.pipelines()
    print("| One visitor | Stock | Ours | Times as fast |\n|---|---|---|---|")

    def write(seed: int) -> int:
        return api.generate(PROMPT, max_new_tokens=NEW_TOKENS, seed=seed).tokens

    seed = next(seed for seed in count() if write(seed) == NEW_TOKENS)
    whole = {"tokens": NEW_TOKENS, "min_new_tokens": NEW_TOKENS}
    theirs = partial(stock.generate, pipelines["generation-en"], PROMPT, **whole)
    slow, quick = (seconds / NEW_TOKENS for seconds in race([theirs, partial(write, seed)], 5))
    print(f"| GPT-2, tokens a second | {1 / slow:.0f} | {1 / quick:.0f} | {slow / quick:.1f} |")

    tasks: dict[str, Callable[[str], object]] = {
        "sentiment": api.sentiment,
        "entities": api.entities,
    }
    for task, function in tasks.items():
        for language, text in SENTENCES.items():
            runs = [partial(run, text) for run in (pipelines[f"{task}-{language}"], function)]
            before, after = race(runs, 30)
            row(f"{task.title()} ({language}), one sentence", before, after)
    for task, function in tasks.items():
        for language in SENTENCES:
            texts = mixed(language)
            started = time.perf_counter()
            pipelines[f"{task}-{language}"](texts)
            between = time.perf_counter()
            list(map(function, texts))
            times = between - started, time.perf_counter() - between
            row(f"{task.title()} ({language}), 200 texts", *times, unit="s")

    read = choose("gpt2", "en").model.parameters * 4  # bytes
    limit = bandwidth()
    print(
        f"\nEach token reads {read / 1e6:.0f} MB of weights, and memory gives {limit / 1e9:.0f} GB "
        f"a second: ours is {read / quick / limit:.0%} of that limit."
    )
    if llama := llama_cpp.tokens_a_second(pipelines["generation-en"], NEW_TOKENS):
        print(f"llama.cpp at 8 bits makes {llama:.0f}: ours is {1 / quick / llama:.2f} times that.")
    else:
        print("llama.cpp was not measured: it needs llama-bench on PATH, and `pip install gguf`.")


if __name__ == "__main__":
    main()
