"""What the Train tab holds for one visitor: their table, and their runs."""

from dataclasses import asdict, dataclass, field

from nlpdemo import limits
from nlpdemo.corpora import classroom
from nlpdemo.errors import InputError
from nlpdemo.experiments.corpus import Corpus
from nlpdemo.experiments.recipe import Recipe
from nlpdemo.experiments.trained import TrainedClassifier
from nlpdemo.text.tables import Table

OWN = "own"  # the choice of data that stands for the visitor's upload or paste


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


@dataclass
class Bench:
    own: Table | None = None
    runs: dict[int, TrainedClassifier] = field(default_factory=dict)  # by number, from 1
    shown: int = 0  # the number of the run on the page
    cell: tuple[int, int] | None = None  # the opened one of its confusion matrix
    attempt: str = ""  # the text that was last classified
    training: bool = False  # the result's place is then taken by the run under way
    last_corpus: tuple[int, Corpus] | None = None  # with its seed

    @property
    def run(self) -> TrainedClassifier:
        if self.shown not in self.runs:
            raise InputError("no_run")
        return self.runs[self.shown]

    def add(self, run: TrainedClassifier) -> None:
        self.shown, self.cell = max(self.runs, default=0) + 1, None
        self.runs = dict([*self.runs.items(), (self.shown, run)][-limits.RUNS :])

    def corpus(self, form: Form) -> Corpus:
        name = limits.check_choice("data", form.data, [*classroom.offered(), OWN])
        table = self.own if name == OWN else classroom.table(name)
        if table is None:
            raise InputError("no_own_table")
        return self.split(table, form)

    def split(self, table: Table, form: Form) -> Corpus:
        seed = Recipe(seed=form.seed).seed
        kept = self.last_corpus
        if kept is None or kept[0] != seed or kept[1].table is not table:
            kept = self.last_corpus = (seed, Corpus(table, seed))
        return kept[1]
