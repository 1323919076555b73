"""The instruction-tuned model against `transformers`' `generate`, and against llama.cpp."""

import tempfile
from functools import partial
from itertools import takewhile
from pathlib import Path
from typing import Any

import torch
import transformers

from benchmarks import llama_cpp
from benchmarks.speed import race
from nlpdemo import api
from nlpdemo.data import classroom
from nlpdemo.models import store
from nlpdemo.models.catalog import CATALOG

NEW_TOKENS = 48
ROUNDS = 2
PRECISIONS = ("F32", "Q8_0")


def cases() -> list[tuple[str, list[str]]]:
    """A short prompt, and one with documents."""
    reviews = classroom.table("sample-reviews-en").texts
    return [("Tell me a long story about a fox.", []), ("What do people dislike?", reviews[:30])]


def stock(network: Any, tokenizer: Any, prompt: str) -> str:
    inputs = tokenizer(prompt, return_tensors="pt")
    ids = network.generate(**inputs, max_new_tokens=NEW_TOKENS, do_sample=False)[0]
    return str(tokenizer.decode(ids[inputs["input_ids"].shape[1] :], skip_special_tokens=True))


def cell(seconds: float, text: str, expected: str) -> str:
    words, wanted = text.split(), expected.split()
    shared = len(list(takewhile(bool, map(str.__eq__, words, wanted))))
    alike = "same" if words == wanted else f"same for {shared} of {len(wanted)} words"
    return f"{seconds:.2f} s, {alike}"


def main() -> None:
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    folder = store.locate(CATALOG["chat-en"])
    network = transformers.AutoModelForCausalLM.from_pretrained(folder, dtype=torch.float32)
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    precisions = PRECISIONS if llama_cpp.is_installed() else ()
    heads = ["Tokens read", "Written", "Stock", "Ours", "Times stock"]
    heads += [f"llama.cpp, {precision}" for precision in precisions]
    print(f"| {' | '.join(heads)} |\n{'|---' * len(heads)}|")
    with tempfile.TemporaryDirectory() as scratch:
        files = [Path(scratch) / f"{precision}.gguf" for precision in precisions]
        for file in files:
            llama_cpp.convert(network, tokenizer, file, file.stem)
        for message, documents in cases():
            ours = partial(api.chat, message, documents, 0, max_new_tokens=NEW_TOKENS)
            reply = ours()
            theirs = partial(stock, network, tokenizer, reply.prompt)
            expected, (quick, slow) = theirs(), race([ours, theirs], ROUNDS)
            cells = [reply.prompt_tokens, reply.tokens, f"{slow:.2f} s"]
            cells += [cell(quick, reply.text, expected), f"{slow / quick:.1f}"]
            for file in files:
                text, seconds = llama_cpp.complete(file, reply.prompt, NEW_TOKENS)
                cells.append(cell(seconds, text, expected))
            print(f"| {' | '.join(map(str, cells))} |", flush=True)
    if not precisions:
        print("llama.cpp was not measured: it needs its programs on PATH, and `pip install gguf`.")


if __name__ == "__main__":
    main()
