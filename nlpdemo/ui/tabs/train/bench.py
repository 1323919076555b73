"""What the Train tab holds for one visitor: their tables and their runs. None is ever lost."""

from dataclasses import asdict, dataclass, field, replace

from nlpdemo import limits, settings
from nlpdemo.data import classroom
from nlpdemo.data.files import File
from nlpdemo.errors import InputError
from nlpdemo.topics.experiments import exports, training
from nlpdemo.topics.experiments.corpus import Corpus
from nlpdemo.topics.experiments.evaluation import Evaluation
from nlpdemo.topics.experiments.recipe import Recipe
from nlpdemo.topics.experiments.trained import Record, TrainedClassifier
from nlpdemo.ui.core.uploads import Received, Upload

OWN = "own"  # the choice of data that stands for the visitor's upload or paste

Data = str | Upload  # the name of one of our data sets, or a table of the visitor's


@dataclass(frozen=True)
class Form:
    data: str
    attempt: str
    model: str
    features: str
    unit: str
    ngrams: int
    vocabulary: int
    learning_rate: float
    hidden: int
    epochs: int  # 0 leaves it to the data's size
    class_weights: bool
    pretrained: bool
    bidirectional: bool
    seed: int

    def recipe(self) -> Recipe:
        settings = {k: v for k, v in asdict(self).items() if k not in ("data", "attempt")}
        settings["epochs"] = self.epochs or None
        return Recipe(**settings)


@dataclass(frozen=True)
class Entry:
    """A run without its weights: enough to list it, and to make it again."""

    source: Data | File  # what it was trained on, or the zip that it was loaded from
    recipe: Recipe
    record: Record
    evaluation: Evaluation
    parameters: int


@dataclass
class Bench:
    uploads: list[Upload] = field(default_factory=list)  # each file, as it was last read
    opened: Received | None = None  # the one that the page tells of
    own: Received | None = None  # the last that was fit to train on
    entries: dict[int, Entry] = field(default_factory=dict)  # every run, by number from 1
    runs: dict[int, TrainedClassifier] = field(default_factory=dict)  # those shown most recently
    repeatable: dict[int, bool] = field(default_factory=dict)  # for the loaded runs that were tried
    shown: int = 0  # the number of the run on the page
    cell: tuple[int, int] | None = None  # the opened one of its confusion matrix
    attempt: str = ""  # the text that was last classified
    training: tuple[Data, Recipe] | None = None  # a run under way, which takes the result's place
    last_corpus: tuple[tuple[Data, int], Corpus] | None = None  # with its data and seed

    @property
    def run(self) -> TrainedClassifier:
        if self.shown not in self.runs:
            raise InputError("no_run")
        return self.runs[self.shown]

    def add(self, run: TrainedClassifier, source: Data | File) -> None:
        scores, number = replace(run.evaluation, examples={}), len(self.entries) + 1
        self.entries[number] = Entry(source, run.recipe, run.record, scores, run.model.parameters)
        self._show(number, run)

    def open_run(self, number: int) -> None:
        """Only the latest runs' weights are in memory. An earlier run is made again."""
        entry, run = self.entries[number], self.runs.get(number)
        if isinstance(entry.source, File):
            run = run or exports.unpack(entry.source)
        elif run is None:
            again = self._train_again(entry, entry.source)
            if not _is_same(again, entry):
                raise InputError("run_not_remade", number=number)
            run = replace(again, record=entry.record)
        self._show(number, run)

    def origin(self) -> Data | File:
        """The data that gives the run on the page; or its zip, if no data of ours does.

        A zip may be from another version, whose words or vectors differed. So it has to be tried.
        """
        entry, name = self.entries[self.shown], self.run.record.data
        if not isinstance(entry.source, File) or name not in classroom.offered():
            return entry.source
        if self.shown not in self.repeatable:
            again = self._train_again(entry, name)
            if again.record.stop not in (None, entry.record.stop):  # by the visitor, or the clock
                raise InputError("run_not_remade", number=self.shown)
            self.repeatable[self.shown] = _is_same(again, entry)
        return name if self.repeatable[self.shown] else entry.source

    def open_table(self, received: Received) -> None:
        upload = received.upload
        self.check_room(upload.file)
        known = [other.file for other in self.uploads]
        at = known.index(upload.file) if upload.file in known else len(known)
        self.uploads[at : at + 1], self.opened = [upload], received

    def check_room(self, file: File) -> None:
        zips = {entry.source for entry in self.entries.values() if isinstance(entry.source, File)}
        kept = {file, *zips, *(upload.file for upload in self.uploads)}
        if sum(len(other.content) for other in kept) > limits.KEPT_BYTES:
            raise InputError("too_much_kept", megabytes=limits.KEPT_BYTES // 10**6)

    def data(self, form: Form) -> Data:
        if limits.check_choice("data", form.data, [*classroom.offered(), OWN]) != OWN:
            return form.data
        if self.own is None:
            raise InputError("no_own_table")
        return self.own.upload

    def corpus(self, data: Data, seed: int) -> Corpus:
        key, kept = (data, Recipe(seed=seed).seed), self.last_corpus
        if kept is None or kept[0] != key:
            table = classroom.table(data) if isinstance(data, str) else self.read(data).table
            assert table
            kept = self.last_corpus = (key, Corpus(table, key[1]))
        return kept[1]

    def read(self, upload: Upload) -> Received:
        held = (x for x in (self.own, self.opened) if x and x.upload == upload)
        return next(held, None) or Received(upload)

    def _show(self, number: int, run: TrainedClassifier) -> None:
        others = [item for item in self.runs.items() if item[0] != number]
        self.runs = dict([*others, (number, run)][-limits.RUNS :])
        self.shown, self.cell = number, None

    def _train_again(self, entry: Entry, data: Data) -> TrainedClassifier:
        corpus, stop = self.corpus(data, entry.recipe.seed), entry.record.stop
        return training.finished(training.train(corpus, entry.recipe, replay_seconds(), stop))


def replay_seconds() -> float:
    """A run takes longer than it first did when a whole class opens its link."""
    return limits.REPLAY_BUDGETS * settings.training_seconds()


def _is_same(run: TrainedClassifier, entry: Entry) -> bool:
    """As far as the page shows them. Another processor may round the last digits otherwise."""
    ours, theirs = run.record.curve, entry.record.curve
    return (
        (run.evaluation.confusion, len(ours), run.record.best, run.model.parameters)
        == (entry.evaluation.confusion, len(theirs), entry.record.best, entry.parameters)
    ) and all(
        abs(a.validation_loss - b.validation_loss) < 0.0005
        for a, b in zip(ours, theirs, strict=True)
    )
