import gc
import math
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import softmax
from sklearn import metrics
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import MultinomialNB

from nlpdemo import api, limits
from nlpdemo.data import classroom
from nlpdemo.data.tables.table import Table
from nlpdemo.errors import InputError
from nlpdemo.runtime import progress
from nlpdemo.text.segmentation import quick_words
from nlpdemo.topics.classification.features import terms_of
from nlpdemo.topics.experiments import corpus as corpus_module
from nlpdemo.topics.experiments.comparisons import COMPARISONS, variants
from nlpdemo.topics.experiments.corpus import Corpus
from nlpdemo.topics.experiments.evaluation import Evaluation, strongest_terms
from nlpdemo.topics.experiments.recipe import MODELS, Recipe
from nlpdemo.topics.experiments.trained import Stop
from tests.strategies import awkward_text

REVIEWS, HEADLINES = classroom.table("sample-reviews-en"), classroom.table("sample-headlines-zh")


@pytest.mark.parametrize("name", classroom.SAMPLES)
def test_the_samples_are_large_and_distinct_and_can_be_learnt(name):
    table = classroom.table(name)
    assert len(set(table.texts)) >= 400
    assert len(set(table.labels)) == (4 if "headlines" in name else 2)
    run = api.train_classifier(table)
    assert run.accuracy > run.evaluation.baseline + 0.1


@pytest.mark.parametrize("model", MODELS)
def test_each_model_learns_four_classes_and_is_scored_on_its_test_rows(model):
    run = api.train_classifier(HEADLINES, model, epochs=5, hidden=32, learning_rate=0.01)
    test = Corpus(HEADLINES, 42).split.test
    right = [run.predict(HEADLINES.texts[i]).label == HEADLINES.labels[i] for i in test]
    assert run.accuracy == np.mean(right) > 0.7
    assert run.record.kept.validation_loss == min(p.validation_loss for p in run.record.curve)
    assert any("医" in term or "患" in term for term, _ in strongest_terms(run.model)["健康"])


def test_terms():
    words = quick_words("房间很干净，Not bad")
    assert terms_of(words, "word", 2)[4:7] == ["bad", "房间 很", "很 干净"]
    assert terms_of(words, "both", 1) == ["房间", "很", "干净", "not", "bad", *"房间干净"]
    assert terms_of(quick_words("好a b"), "char", 2)[:5] == ["好", "a", "b", "好␣", "␣a"]


@pytest.mark.parametrize("table", [REVIEWS, HEADLINES], ids=["two", "four"])
@pytest.mark.parametrize(
    ("model", "reference", "tolerance"),
    [
        ("naive_bayes", MultinomialNB(alpha=0.1), 1e-4),
        ("logistic", LogisticRegression(C=20, tol=1e-8, max_iter=1000), 0.05),
    ],
)
def test_the_classic_models_equal_scikit_learns_on_the_training_rows_alone(
    table, model, reference, tolerance
):
    run, split = api.train_classifier(table, model), Corpus(table, 42).split
    features = TfidfVectorizer(
        analyzer=lambda text: terms_of(quick_words(text), "both", 2), sublinear_tf=True
    )
    inputs = features.fit_transform([table.texts[i] for i in split.train])
    assert set(run.model.terms) == set(features.vocabulary_)
    reference.fit(inputs, [table.labels[i] for i in split.train])
    unseen = [table.texts[i] for i in split.test]
    expected = reference.predict_proba(features.transform(unseen))
    assert softmax(run.model.logits(unseen), axis=1) == pytest.approx(expected, abs=tolerance)


def test_a_sequence_models_vocabulary_is_from_the_training_rows_alone():
    corpus = Corpus(REVIEWS, 42)
    seen = " ".join(REVIEWS.texts[i].lower() for i in corpus.split.train)
    assert all(
        term in seen for term in api.train_classifier(REVIEWS, "rnn", epochs=1).model.terms[2:]
    )


@pytest.fixture(scope="module", params=["naive_bayes", "logistic"])
def linear(request):
    return [api.train_classifier(table, request.param) for table in (REVIEWS, HEADLINES)]


@given(text=awkward_text)
def test_the_sum_that_is_shown_is_the_models_own(linear, text):
    for run in linear:
        typed = f"great 医生 {text}"
        shown, shares = run.model.explain(typed), run.predict(typed).probabilities
        assert shown.total == pytest.approx(
            math.log(shares[shown.label] / shares[shown.runner_up]), abs=1e-3
        )


@given(st.lists(st.integers(0, 2), min_size=9, max_size=9))
def test_the_metrics_equal_scikit_learns(answers):
    truth = [0, 0, 0, 0, 0, 1, 1, 1, 2]
    scores = Evaluation(list("abc"), metrics.confusion_matrix(truth, answers).tolist(), "a")
    expected = metrics.precision_recall_fscore_support(truth, answers, zero_division=0)
    ours = [
        [getattr(c, name) or 0 for c in scores.classes] for name in ("precision", "recall", "f1")
    ]
    assert np.array(ours) == pytest.approx(np.array(expected[:3]))
    assert scores.balanced_accuracy == pytest.approx(
        metrics.balanced_accuracy_score(truth, answers)
    )
    assert scores.baseline == 5 / 9


@pytest.mark.parametrize("model", ["naive_bayes", "logistic", "mlp", "gru"])
def test_class_weights_undo_the_prior(model):
    table = Table([f"same {i}" for i in range(200)], ["rare"] * 20 + ["common"] * 180)
    options = {"vocabulary": 1, "epochs": 10, "learning_rate": 0.02, "hidden": 4}
    plain, weighted = (
        api.train_classifier(table, model, class_weights=flag, **options).predict("same 999")
        for flag in (False, True)
    )
    assert plain.probabilities["rare"] < 0.2 and 0.35 < weighted.probabilities["rare"] < 0.65


@pytest.mark.parametrize("model", ["mlp", "cnn"])
def test_a_seed_repeats_a_run_while_others_train(model):
    def curve(seed):
        return api.train_classifier(REVIEWS, model, epochs=2, hidden=8, seed=seed).record.curve

    with ThreadPoolExecutor(3) as pool:
        first, other, again = pool.map(curve, [1, 2, 1])
    assert first == again != other


@pytest.mark.parametrize("model", ["logistic", "mlp", "lstm"])
def test_stopping_or_running_out_of_time_keeps_the_best_so_far(model):
    def stop_half_way(news):
        if news.stage == "training" and news.fraction > 0.3:
            raise progress.WrapUp

    token = progress.listener.set(stop_half_way)
    run = api.train_classifier(REVIEWS, model, epochs=4, hidden=8, seconds=10**6)
    progress.listener.reset(token)
    assert run.record.ended == "stopped" and run.record.curve[-1].position > 1
    assert run.predict("great").label in ("positive", "negative")
    assert (
        api.train_classifier(HEADLINES, model, epochs=200, seconds=0.001).record.ended
        == "out_of_time"
    )


@pytest.mark.parametrize("model", ["logistic", "mlp", "cnn", "lstm"])
@pytest.mark.parametrize("steps", [1, 3, 5])
def test_stop_at_repeats_a_stopped_run_exactly(model, steps):
    heard = []

    def stop(news):
        heard.extend([news] * (news.stage == "training"))
        if len(heard) == steps:
            raise progress.WrapUp

    options = {"epochs": 8, "hidden": 8, "pretrained": False}
    token = progress.listener.set(stop)
    run = api.train_classifier(REVIEWS, model, seconds=10**6, **options)
    progress.listener.reset(token)
    for decimals in (5, 3):  # an earlier version saved three
        stop_at = round(run.record.stop.position, decimals)
        again = api.train_classifier(REVIEWS, model, stop_at=stop_at, **options)
        assert again.record == replace(run.record, seconds=again.record.seconds)
        assert again.predict("great food").probabilities == run.predict("great food").probabilities


@given(st.integers(1, 80_000), st.integers(0, 199), st.data())
def test_a_saved_position_names_one_step_however_long_an_epoch(batches, epoch, data):
    batch = data.draw(st.integers(1, batches))
    stop = Stop(round(epoch + batch / batches, 5))
    reached = [stop.is_reached(epoch + n / batches, 1 / batches) for n in (batch - 1, batch)]
    assert reached == [False, True]


def test_a_table_is_segmented_once_and_forgotten_with_it(monkeypatch):
    calls = []
    monkeypatch.setattr(corpus_module, "quick_words", lambda x: calls.append(x) or x.split())
    table = replace(REVIEWS)
    api.train_classifier(table)
    api.train_classifier(table, "naive_bayes", "bow", seed=1)
    assert len(calls) == len(table.texts)
    key = id(table)
    del table
    gc.collect()
    assert key not in corpus_module._words


@pytest.mark.parametrize("name", COMPARISONS)
@pytest.mark.parametrize("model", ["naive_bayes", "lstm"])
def test_a_comparison_changes_one_thing(name, model):
    first, *others = (vars(recipe) for recipe in variants(name, Recipe(model, seed=7)))
    assert first["seed"] == 7
    assert all(sum(first[key] != other[key] for key in first) == 1 for other in others)


def rows(*labels):
    return Table([f"text {i}" for i in range(len(labels))], list(labels))


@pytest.mark.parametrize(
    ("table", "options", "cause"),
    [
        (rows(*"aaaaa"), {}, "at least two classes"),
        (rows(*"aaaabb"), {}, "“b” has too few"),
        (rows(*map(str, range(60))), {}, "right column"),
        (Table([mark * n for mark in "!?" for n in (1, 2, 3)], list("aaabbb")), {}, "No words"),
        ("reviews.csv", {}, "Expected a table"),
        (REVIEWS, {"model": "svm"}, "must be one of"),
        (REVIEWS, {"learning_rate": float("nan")}, "learning_rate must be"),
        (REVIEWS, {"hidden": 10**6}, "hidden must be"),
        (REVIEWS, {"seconds": 0}, "seconds must be"),
    ],
)
def test_what_cannot_be_trained_names_the_cause(table, options, cause):
    with pytest.raises(InputError, match=cause):
        api.train_classifier(table, **options)


@pytest.mark.parametrize("model", ["mlp", "cnn"])
def test_a_model_too_large_to_upload_again_is_not_trained(monkeypatch, model):
    assert limits.PARAMETERS * 4 < limits.UPLOAD_BYTES
    monkeypatch.setattr(limits, "PARAMETERS", 50_000)
    with pytest.raises(InputError, match="Lower the vocabulary"):
        api.train_classifier(REVIEWS, model)


@pytest.mark.parametrize("model", MODELS)
def test_the_smallest_table_trains(model):
    assert api.train_classifier(rows(*"aaabbb"), model, epochs=1).evaluation.rows == 2
