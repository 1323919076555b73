"""How the Train tab's parts are drawn. Each function updates one or more of its outputs."""

import base64

from nlpdemo import limits
from nlpdemo.text.traditional import Script
from nlpdemo.topics.classification.attribution import Place, leave_one_out
from nlpdemo.topics.classification.bag import BagClassifier
from nlpdemo.topics.classification.protocol import BAG_MODELS
from nlpdemo.topics.experiments.corpus import Corpus
from nlpdemo.topics.experiments.evaluation import strongest_terms
from nlpdemo.topics.experiments.recipe import NEURAL, Recipe
from nlpdemo.topics.experiments.trained import TrainedClassifier
from nlpdemo.topics.experiments.training import Curve
from nlpdemo.ui.core.jobs import Update
from nlpdemo.ui.core.strings import Strings
from nlpdemo.ui.core.uploads import unread_rows
from nlpdemo.ui.tabs.train import plots
from nlpdemo.ui.tabs.train.bench import Bench
from nlpdemo.ui.tabs.train.sharing import lines_for_code

SHOWN_ADDENDS = 10


def everything(bench: Bench, t: Strings) -> Update:
    if not bench.runs:
        return {}
    run = bench.run
    titles = {number: title(other.recipe, t) for number, other in bench.entries.items()}
    view = working(run, bench.attempt, t) | {
        "runs": t.render("train_runs", bench=bench, titles=titles, most=limits.RUNS),
        "ranking": plots.runs(dict(sorted(bench.runs.items())), t),
    }
    if not bench.training:
        view["curves"] = plots.curves(run.record.curve, run.record.best, run.recipe, t)
    return view | result(bench, t)


def result(bench: Bench, t: Strings) -> Update:
    if bench.training:
        return {}
    shown = {"run": bench.run, "cell": bench.cell}
    heading = {"number": bench.shown, "title": title(bench.run.recipe, t)}
    return {
        "result": t.render("train_result", **shown, **heading),
        "examples": t.render("train_examples", **shown),
    }


def under_way(curve: Curve, recipe: Recipe, data: str, t: Strings) -> Update:
    best = min(range(len(curve.points)), key=lambda i: curve.points[i].validation_loss)
    return {
        "result": t.render(
            "train_live",
            title=title(recipe, t),
            data=data,
            points=curve.points,
            best=curve.points[best],
        ),
        "examples": "",
        "curves": plots.curves(curve.points, best, recipe, t),
    }


def working(
    run: TrainedClassifier, text: str | None, t: Strings, place: Place | None = None
) -> Update:
    """The answer for the visitor's text with its reasons, beside each class's strongest terms."""
    verdict = total = reasons = None
    if text and not limits.is_blank(text) and len(text) <= limits.MODEL_CHARACTERS:
        verdict = run.predict(text)
        total = run.model.explain(text) if isinstance(run.model, BagClassifier) else None
        reasons = None if total else leave_one_out(run.model, text, verdict.explained_label, place)
    tested = (x for examples in run.evaluation.examples.values() for x, _ in examples)
    shown = {
        "spelt": Script("\n".join([*tested, text or ""])).word,
        "text": text,
        "verdict": verdict,
        "sum": total,
        "reasons": reasons,
        "most": SHOWN_ADDENDS,
    }
    return {
        "working": t.render("train_working", run=run, strongest=strongest_terms(run.model), **shown)
    }


def about(corpus: Corpus, t: Strings) -> Update:
    shown = {"corpus": corpus, "unread": unread_rows(corpus.table, t)}
    return {"about": t.render("train_data", most=limits.MODEL_CHARACTERS, **shown)}


def table_note(bench: Bench, t: Strings, opened: bool = False, then: str = "") -> Update:
    """How the visitor's table was read, with their other tables beside it."""
    assert bench.opened
    file, known = bench.opened.upload.file, [upload.file for upload in bench.uploads]
    too_long_for_code = bench.opened.upload.pasted and not lines_for_code(bench.opened.upload)
    note = bench.opened.note(
        t,
        opened=opened,
        then=then,
        tables=[other.name for other in known],
        current=known.index(file),
        copy=base64.b64encode(file.content).decode() if too_long_for_code else "",
    )
    return {"file": note}


def download(name: str, content: bytes, t: Strings, about: str = "") -> str:
    """The file is in the link itself, so it is on no disk where someone else could ask for it."""
    data = base64.b64encode(content).decode()
    return t.render("download", name=name, data=data, size=len(content), about=about)


def title(recipe: Recipe, t: Strings) -> str:
    """The model, its features, and each setting that it has and that is not the default."""
    bag, neural = recipe.model in BAG_MODELS, recipe.model in NEURAL
    applies = {
        "unit": bag,
        "ngrams": bag,
        "vocabulary": True,
        "learning_rate": neural,
        "hidden": neural,
        "epochs": neural,
        "class_weights": True,
        "pretrained": not bag,
        "bidirectional": not bag and recipe.model != "cnn",
        "seed": True,
    }
    parts = [t(f"train.model.choices.{recipe.model}")]
    parts += [t(f"train.features.choices.{recipe.features}")] if bag else []
    for name in (name for name, applied in applies.items() if applied):
        if (value := getattr(recipe, name)) != getattr(Recipe, name):
            key = f"train.unit.choices.{value}" if name == "unit" else f"train.{name}.changed"
            parts.append(t(key, value=value))
    return " · ".join(parts)
