"""Three recurrent networks learn one task: to name the word that came before a run of fillers."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import torch
from torch import Tensor, nn

from nlpdemo import limits
from nlpdemo.runtime import scheduler
from nlpdemo.runtime.progress import track
from nlpdemo.topics.classification.networks import CELLS

HIDDEN = 16
FILLERS = 8  # words that tell nothing. They are numbered after the words to recall
BATCH, TESTED = 32, 256  # runs of words
STEPS, REPORT_EVERY = 150, 10
LEARNING_RATE = 0.01
KEEPING_BIAS = 3.0  # σ(3) = 0.95, so a gate starts by keeping that much of the memory at each word


@dataclass(frozen=True)
class Record:
    """One network so far. A gradient's size is given for each word, the last word first."""

    accuracies: list[float]  # on runs that it does not train on, every REPORT_EVERY steps
    first_gradients: list[float]  # before training
    gradients: list[float]
    answer: int  # for the first of those runs


class Recaller(nn.Module):
    def __init__(self, cell: str, words: int, gates_open: bool) -> None:
        super().__init__()
        self.cell, self.output = (
            CELLS[cell](words + FILLERS, HIDDEN, batch_first=True),
            nn.Linear(HIDDEN, words),
        )
        draw = torch.Generator().manual_seed(0)
        with torch.no_grad():
            for weights in self.parameters():  # as torch starts them, but from our own generator
                weights.uniform_(-(HIDDEN**-0.5), HIDDEN**-0.5, generator=draw)
            bias = self.cell.bias_hh_l0.view(-1, HIDDEN)  # a row for each gate
            if gates_open and cell != "rnn":
                bias[1] += KEEPING_BIAS  # the LSTM's forget gate, or the GRU's update gate
            if gates_open and cell == "lstm":
                bias[0] -= (
                    KEEPING_BIAS  # its input gate lets in the rest, as the GRU's one gate does
                )

    def forward(self, one_hot: Tensor) -> Tensor:
        logits: Tensor = self.output(self.cell(one_hot)[0][:, -1])
        return logits


def random_runs(count: int, words: int, distance: int, draw: torch.Generator) -> Tensor:
    """(count, 1 + distance): the word to recall, and then the fillers."""
    first = torch.randint(words, (count, 1), generator=draw)
    return torch.hstack([first, words + torch.randint(FILLERS, (count, distance), generator=draw)])


def tested_runs(words: int, distance: int) -> Tensor:
    return random_runs(TESTED, words, distance, torch.Generator().manual_seed(1))


def examine(network: Recaller, runs: Tensor) -> tuple[list[int], list[float]]:
    """Its answers, and how much the loss would change with each word: the gradient's mean norm."""
    given = nn.functional.one_hot(runs, network.cell.input_size).float().requires_grad_()
    logits = network(given)
    loss = nn.functional.cross_entropy(logits, runs[:, 0], reduction="sum")
    (gradient,) = torch.autograd.grad(loss, given)
    return logits.argmax(1).tolist(), gradient.double().norm(dim=2).mean(0).flip(0).tolist()


def train(cell: str, words: int, distance: int, gates_open: bool) -> Iterator[Record]:
    network, tested = Recaller(cell, words, gates_open), tested_runs(words, distance)
    optimiser, draw = (
        torch.optim.Adam(network.parameters(), LEARNING_RATE, fused=True),
        torch.Generator().manual_seed(2),
    )

    def learn(steps: int) -> tuple[list[int], list[float]]:
        for _ in range(steps):
            runs = random_runs(BATCH, words, distance, draw)
            logits = network(nn.functional.one_hot(runs, words + FILLERS).float())
            nn.functional.cross_entropy(logits, runs[:, 0]).backward()
            nn.utils.clip_grad_norm_(network.parameters(), 1.0)  # gradients can explode, too
            optimiser.step()
            optimiser.zero_grad()
        return examine(network, tested)

    accuracies, first = list[float](), list[float]()
    for step in range(0, STEPS + 1, REPORT_EVERY):
        answers, gradients = scheduler.run(partial(learn, min(step, REPORT_EVERY)))
        accuracies = [*accuracies, float((torch.tensor(answers) == tested[:, 0]).double().mean())]
        yield Record(accuracies, first := first or gradients, gradients, answers[0])


_finished: dict[
    tuple[int, int, bool], dict[str, Record]
] = {}  # a few hundred small entries at most


def train_all(words: int, distance: int, gates_open: bool) -> Iterator[dict[str, Record]]:
    """The three side by side. A run that anyone has made before is not made again."""
    key = (
        limits.check_integer("words", words, 2, limits.RECALL_WORDS),
        limits.check_integer("distance", distance, 1, limits.RECALL_DISTANCE),
        gates_open,
    )
    if key in _finished:
        yield _finished[key]
        return
    runs = [train(cell, *key) for cell in CELLS]
    for _ in track(range(STEPS // REPORT_EVERY + 1), "learning"):
        yield (records := dict(zip(CELLS, map(next, runs), strict=True)))
    _finished[key] = records
