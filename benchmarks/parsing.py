"""The segmenter and the parsers, against stock `transformers` and by the length of the text."""

from collections.abc import Callable
from copy import copy
from dataclasses import replace
from functools import partial
from timeit import timeit
from typing import Any
from unittest import mock

import transformers

from benchmarks.speed import SENTENCES, mixed, race
from nlpdemo import api, limits
from nlpdemo.models import store
from nlpdemo.models.engines.plain import PlainEngine
from nlpdemo.models.tasks import PARSE
from nlpdemo.sequence.frozen_encoder import FrozenEncoder, HiddenStates
from nlpdemo.sequence.neural import NeuralModel

FUNCTIONS: dict[str, Callable[[str], Any]] = {
    "`parse`": api.parse,
    "`parse`, shift-reduce": partial(api.parse, model="shift-reduce"),
    "`parts_of_speech`": api.parts_of_speech,
    "`constituents`": api.constituents,
    "`tokenize`, neural": partial(api.tokenize, tokenizer="neural"),
}


def stock_encoder(language: str) -> FrozenEncoder:
    """`AutoModel` as it comes, with all its layers, asked for its hidden states."""
    parser = store.model_for(PARSE, store.find(PARSE, "bert", language))
    network = transformers.AutoModel.from_pretrained(store.locate(parser.base))
    every_layer = network.encoder.layer
    wrapped, encoder = HiddenStates(network, parser.config["layers"]), copy(parser.encoder)
    network.encoder.layer = every_layer
    encoder.model = replace(encoder.model, engine=PlainEngine(wrapped.eval()))
    stock: FrozenEncoder = encoder
    return stock


def on(encoder: FrozenEncoder, function: Callable[[str], Any], text: str) -> Any:
    with mock.patch.object(NeuralModel, "encoder", encoder):
        return function(text)


def main() -> None:
    transformers.logging.set_verbosity_error()
    print("| Function | A sentence, stock | Ours | Times as fast | 1,000 characters | 10,000 |")
    print("|---" * 6 + "|")
    for language, sentence in SENTENCES.items():
        stock, long = (
            stock_encoder(language),
            " ".join(mixed(language) * 3)[: limits.MODEL_CHARACTERS],
        )
        ours, theirs = (
            [(word.text, word.tag, word.head, word.relation) for word in parse.tokens]
            for parse in (api.parse(long), on(stock, api.parse, long))
        )
        alike = sum(a == b for a, b in zip(ours, theirs, strict=False))
        for name, function in FUNCTIONS.items():
            if language == "zh" or "tokenize" not in name:
                slow, quick = race(
                    [partial(on, stock, function, sentence), partial(function, sentence)], 30
                )
                tenth, whole = (timeit(partial(function, x), number=1) for x in (long[:1000], long))
                cells = f"{1000 * slow:.0f} ms | {1000 * quick:.0f} ms | {slow / quick:.1f}"
                print(
                    f"| {name} ({language}) | {cells} | {tenth:.1f} s | {whole:.1f} s |", flush=True
                )
        print(f"| Words parsed as by stock ({language}) | | | | | {alike:,} of {len(theirs):,} |")


if __name__ == "__main__":
    main()
