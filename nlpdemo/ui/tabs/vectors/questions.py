"""Analogy, neighbours, similarity and an axis of meaning, each as a ranking beside a plot."""

from collections.abc import Iterator
from typing import Any

from nlpdemo import limits
from nlpdemo.models import store
from nlpdemo.models.catalog import CATALOG
from nlpdemo.models.tasks import EMBED
from nlpdemo.text.patterns import split_list
from nlpdemo.topics.vectors.projection import word_map
from nlpdemo.topics.vectors.skip_gram import EPOCHS
from nlpdemo.topics.vectors.space import VectorSpace, find
from nlpdemo.ui.core.jobs import View
from nlpdemo.ui.core.strings import Strings
from nlpdemo.ui.core.wiring import Context
from nlpdemo.ui.tabs.vectors import plots
from nlpdemo.ui.tabs.vectors.form import Form, own_run

# The word boxes that each question uses.
QUESTIONS = {
    "analogy": ("b", "a", "c"),
    "neighbors": ("word",),
    "similarity": ("first", "second"),
    "axis": ("start", "end", "words"),
}


def answer(form: Form, context: Context) -> Iterator[View]:
    t = context.t
    words = [getattr(form, name) for name in QUESTIONS[form.question]]
    if form.question == "axis":
        listed = split_list(limits.check_text(form.words, limits.MODEL_CHARACTERS))
        limits.check_count(len(listed), limits.MAP_WORDS, "too_many_words")
        words = [form.start, form.end, *(listed or [""])]
    entry = None if form.own else find(words)
    space = store.model_for(EMBED, entry) if entry else own_run(form, context).space(form.epoch)
    views = {
        "analogy": _analogy,
        "neighbors": _neighbors,
        "similarity": _similarity,
        "axis": _axis,
    }
    ranking, figure = views[form.question](space, [space.known(word) for word in words], form, t)
    if entry is None:
        size = {"words": len(space.words), "dimensions": space.vectors.shape[1]}
        about = t.render("own_vectors", epoch=int(form.epoch), last=EPOCHS, **size)
        yield {"ranking": ranking, "map": figure, "about": about}
        return
    manifest = store.manifest(entry)
    about = t.render(
        "vectors_about",
        name=entry.name,
        manifest=manifest,
        scores=store.scores(entry),
        replaced=entry.key not in CATALOG,
    )
    yield {"ranking": ranking, "map": figure, "about": about}


def _analogy(space: VectorSpace, words: list[str], form: Form, t: Strings) -> tuple[str, Any]:
    b, a, c = words
    ranking = space.analogy(a, b, c, 6, form.exclude)
    found = [scored.word for scored in ranking.words]
    best = found[0] if found else None  # a tiny vocabulary may have only the inputs
    note = t("vectors.excluded" if form.exclude else "vectors.included")
    html = t.render(
        "ranking",
        title=f"{b} − {a} + {c} ≈ {best or '?'}",
        rows=ranking.words,
        inputs=words,
        note=note if found else t("vectors.no_others"),
    )
    chart = word_map(space, [a, b, c, *found], 3 if form.solid else 2, anchors=[*words, *found[:1]])
    return html, plots.word_map(chart, words, best, [(a, b), (c, best or c)], t)


def _neighbors(space: VectorSpace, words: list[str], form: Form, t: Strings) -> tuple[str, Any]:
    rows = space.neighbors(words[0], 10).words
    title = t("vectors.nearest", word=words[0])
    html = t.render("ranking", title=title, rows=rows, inputs=[], note=t("vectors.cosine"))
    chart = word_map(space, words + [row.word for row in rows], 3 if form.solid else 2)
    return html, plots.word_map(chart, words, None, [], t)


def _similarity(space: VectorSpace, words: list[str], form: Form, t: Strings) -> tuple[str, Any]:
    company = {word: [row.word for row in space.neighbors(word, 4).words] for word in words}
    html = t.render(
        "similarity",
        words=words,
        cosine=space.similarity(*words),
        angle=space.angle(*words),
        company=company,
    )
    around = [neighbor for found in company.values() for neighbor in found]
    chart = word_map(space, words + around, 3 if form.solid else 2)
    return html, plots.word_map(chart, words, None, [], t)


def _axis(space: VectorSpace, words: list[str], form: Form, t: Strings) -> tuple[str, Any]:
    start, end, *others = words
    rows = space.along_axis(start, end, others)
    note = t("vectors.axis_note", start=start, end=end)
    html = t.render("ranking", title=f"{start} → {end}", rows=rows[::-1], inputs=[], note=note)
    return html, plots.axis(rows, start, end)
