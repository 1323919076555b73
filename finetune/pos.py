"""Train a part-of-speech tagger on CoNLL-U files: a lookup table, an HMM or a CRF."""

from bisect import bisect_left
from collections.abc import Sequence
from pathlib import Path

from finetune.common import data, flags, run, scoring
from finetune.common.defaults import TREEBANKS
from finetune.common.splits import sample
from finetune.methods import classic_taggers
from nlpdemo.data.examples import Sentence
from nlpdemo.models.folder import Score
from nlpdemo.sequence.classic import CLASSIC
from nlpdemo.text.normalisation import normalise


def spellings(sentence: Sentence, language: str) -> list[str]:
    """Each word as the app would have it, after normalising the whole sentence."""
    text, starts = sentence.as_typed(language)
    clean = normalise(text)
    origins = [clean.source_offsets(i, i + 1)[0] for i in range(len(clean.text))]
    return [
        clean.text[bisect_left(origins, start) : bisect_left(origins, start + len(word))] or word
        for word, start in zip(sentence.words, starts, strict=True)
    ]


def main(argv: Sequence[str] | None = None) -> None:
    parser = flags.parser("pos", __doc__)
    parser.add_argument("--model", choices=CLASSIC, default="crf")
    flags.add_crf_flags(parser)
    args = run.start(parser, argv, lambda args: TREEBANKS[args.language])

    sets = data.treebanks(args.data)
    data.introduce(sets, args.language)
    rows = sample([row for s in sets for row in s.train], args.max_samples, args.seed)
    tags = sorted({tag for row in rows for tag in row.tags})
    tagged = [(spellings(row, args.language), row.tags) for row in rows]

    def test(folder: Path) -> list[Score]:
        return [scoring.pos(folder, args.language, s.name, s.test, args.max_samples) for s in sets]

    if run.is_writer():
        run.finish(args, classic_taggers.train("pos", tagged, tags, args), test)


if __name__ == "__main__":
    run.as_script(main)
