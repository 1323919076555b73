"""One token's way through a whole Transformer, and the prediction as it forms on that way."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import torch

from nlpdemo import limits
from nlpdemo.errors import ModelError
from nlpdemo.models import store
from nlpdemo.models.engines.protocol import Array
from nlpdemo.models.raw_weights import raw_weights
from nlpdemo.runtime import scheduler
from nlpdemo.text.blocklist import MASK
from nlpdemo.topics.attention.architectures import Network, written_out
from nlpdemo.topics.attention.prompts import Prompt
from nlpdemo.topics.attention.steps import Recorder, Step

GUESSES = 2  # for each layer
CANDIDATES = 20  # for the last


@dataclass(frozen=True)
class Guess:
    id: int
    text: str
    probability: float

    @property
    def blocked(self) -> bool:
        """It is unfit for a classroom, so its text is hidden."""
        return self.text == MASK


@dataclass(frozen=True)
class Lens:
    """The logit lens: what the model would predict if it went straight from here to its output."""

    guesses: list[Guess]
    answer_rank: int  # of the token that wins in the end, from 1


@dataclass(frozen=True)
class Trace:
    tokens: list[str]
    position: int  # of the one that is followed
    stages: list[list[Step]]  # the embedding, each block, and the output
    lens: list[Lens]  # after the embedding and after each block
    candidates: list[Guess]  # the model's real prediction

    @property
    def decided(self) -> int:
        """The stage from which the final answer is always in the lead."""
        return max((i + 1 for i, x in enumerate(self.lens) if x.answer_rank > 1), default=0)


def follow(prompt: Prompt, position: int) -> Trace:
    position = limits.check_integer("position", position, 0, len(prompt.ids) - 1)
    if (kind := written_out(prompt.model.config)) is None:
        raise ModelError("not_written_out", name=prompt.entry.name)
    weights = partial(raw_weights, prompt.model, store.locate(prompt.entry))
    stages, shares = scheduler.run(
        lambda: forward(kind(weights(), prompt.model.config), prompt.ids, position)
    )

    def likeliest(row: Array, count: int) -> list[Guess]:
        best = torch.from_numpy(row).topk(min(count, len(row))).indices.tolist()
        return [Guess(i, prompt.predicted(i, position), float(row[i])) for i in best]

    candidates = likeliest(shares[-1], CANDIDATES)
    ranks = np.sum(shares > shares[:, [candidates[0].id]], axis=1) + 1
    lens = [Lens(likeliest(row, GUESSES), int(n)) for row, n in zip(shares, ranks, strict=True)]
    return Trace(prompt.tokens, position, stages, lens, candidates)


@torch.inference_mode()
def forward(network: Network, ids: list[int], position: int) -> tuple[list[list[Step]], Array]:
    """One token's steps, and its probabilities after each layer: (layers + 1, vocabulary)."""
    run = Recorder(position)
    x = network.embed(run, ids)
    states = [x[position]]
    for number in range(network.config.num_hidden_layers):
        run.begin_stage(x)
        x = network.block(run, x, number)
        states.append(x[position])

    # The output layer reads the token's vector from every depth. The deepest is the real one.
    output, by_depth = Recorder(len(states) - 1), torch.stack(states)
    output.begin_stage(by_depth)
    shares = output.softmax(network.logits(output, by_depth))
    return [*run.stages, output.stages[-1]], shares.numpy()
