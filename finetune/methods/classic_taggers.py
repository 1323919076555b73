"""Trains a lookup table, an HMM or a CRF, on entities or on parts of speech."""

import argparse
import tempfile
from collections.abc import Sequence
from pathlib import Path

import pycrfsuite
from tqdm import tqdm

from finetune.common import run
from nlpdemo.models.folder import Manifest
from nlpdemo.sequence.crf import write_crf
from nlpdemo.sequence.features import features
from nlpdemo.sequence.hmm import Counts
from nlpdemo.sequence.protocol import Tagged

ITERATIONS = 120  # of L-BFGS, each over all the data


def train(task: str, rows: Sequence[Tagged], tags: list[str], args: argparse.Namespace) -> Manifest:
    if args.model == "crf":
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder) / "crf"
            fit_crf(rows, file, args.l1, args.l2, args.epochs or ITERATIONS)
            with pycrfsuite.Tagger().open(str(file)) as tagger:
                learnt = tagger.info()
        write_crf(args.draft, tags, learnt.state_features, learnt.transitions)
        config = {"weights": len(learnt.state_features) + len(learnt.transitions)}
    else:
        Counts.of(rows, tags).save(args.draft)
        config = {"words": len({word for words, _ in rows for word in words})}
    made = run.provenance(args, tokens=sum(len(words) for words, _ in rows), rows=len(rows))
    return Manifest(task, args.model, args.language, {"labels": tags, **config}, made)


def fit_crf(rows: Sequence[Tagged], file: Path, l1: float, l2: float, iterations: int) -> None:
    """Writes CRFsuite's own file. The app reads the weights from ours, to show them at work."""
    with tqdm(total=iterations, desc="L-BFGS", mininterval=5) as bar:

        class Trainer(pycrfsuite.Trainer):  # type: ignore[misc]
            def message(self, line: str) -> None:  # also where Python notices a Ctrl-C
                bar.update(line.startswith("***** Iteration"))

        trainer = Trainer()
        for words, tags in rows:
            trainer.append(features(words), list(tags))
        trainer.set_params(
            {"c1": l1, "c2": l2, "max_iterations": iterations, "feature.possible_transitions": True}
        )
        trainer.train(str(file))
