"""Train a part-of-speech tagger on CoNLL-U files: a lookup table, an HMM or a CRF."""

from collections.abc import Sequence
from pathlib import Path

from finetune.common import data, flags, run, scoring
from finetune.common.defaults import TREEBANKS
from finetune.common.treebanks import training_rows
from finetune.methods import classic_taggers
from nlpdemo.data.examples import Sentence
from nlpdemo.models.folder import Score
from nlpdemo.sequence.classic import CLASSIC
from nlpdemo.text.normalisation import normalise
from nlpdemo.text.spans import Span


def spellings(sentence: Sentence, language: str) -> list[str]:
    """Each word as the app would have it, after normalising the whole sentence."""
    text, starts = sentence.as_typed(language)
    clean = normalise(text)
    words = [Span(x, at, at + len(x)) for x, at in zip(sentence.words, starts, strict=True)]
    return [x.text or word.text for x, word in zip(clean.find_all(words), words, strict=True)]


def main(argv: Sequence[str] | None = None) -> None:
    parser = flags.parser("pos", __doc__)
    parser.add_argument("--model", choices=CLASSIC, default="crf")
    flags.add_crf_flags(parser)
    args = run.start(parser, argv, lambda args: TREEBANKS[args.language])

    sets = data.treebanks(args.data)
    data.introduce(sets, args.language)
    rows = training_rows(sets, args)
    tags = sorted({tag for row in rows for tag in row.tags})
    tagged = [(spellings(row, args.language), row.tags) for row in rows]

    def test(folder: Path) -> list[Score]:
        tested = data.scorable(sets)
        return [
            scoring.pos(folder, args.language, s.name, s.test, args.max_samples) for s in tested
        ]

    if run.is_writer():
        run.finish(args, classic_taggers.train("pos", tagged, tags, args), test)


if __name__ == "__main__":
    run.as_script(main)
