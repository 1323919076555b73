import numpy as np
import pytest
from gensim.models import KeyedVectors
from sklearn.decomposition import PCA

from nlpdemo import api
from nlpdemo.errors import InputError
from nlpdemo.topics.vectors.projection import word_map
from nlpdemo.topics.vectors.space import VectorSpace
from nlpdemo.topics.vectors.storage import read_vectors, unit, write_vectors

ROYALS = VectorSpace(
    ["man", "woman", "king", "queen"], np.array([[1, 0, 0], [1, 0.2, 0], [1, 0, 1], [1, 0.6, 1]])
)
WORDS = [f"w{i}" for i in range(60)]
RANDOM = VectorSpace(WORDS, unit(np.random.default_rng(0).normal(size=(60, 32))))


@pytest.mark.parametrize(
    ("exclude", "word", "cosine"), [(True, "queen", 0.9662), (False, "king", 0.9901)]
)
def test_queen_wins_only_when_the_inputs_are_excluded(exclude, word, cosine):
    ranking = ROYALS.analogy("man", "king", "woman", 5, exclude)
    assert (ranking.words[0].word, round(ranking.words[0].score, 4)) == (word, cosine)
    assert ranking.inputs_excluded == exclude


def test_rankings_equal_gensims():
    reference = KeyedVectors(32)
    reference.add_vectors(WORDS, RANDOM.vectors)
    for ours, theirs in [
        (RANDOM.neighbors("w1", 10), reference.most_similar("w1")),
        (RANDOM.analogy("w1", "w2", "w3", 10), reference.most_similar(["w2", "w3"], ["w1"])),
    ]:
        assert [(w.word, pytest.approx(w.score, abs=1e-6)) for w in ours.words] == theirs


def test_spaces_case_and_width_do_not_matter():
    assert ROYALS.known(" Ｋing\u3000") == "king"
    assert api.neighbors("房间 ") == api.neighbors("房间")


def test_an_unknown_word_is_named_with_suggestions():
    with pytest.raises(InputError, match=r"“qeen” is not among .* Try: queen"):
        ROYALS.similarity("king", "qeen")


def test_two_languages_cannot_be_compared():
    with pytest.raises(InputError, match="separate vectors"):
        api.similarity("cat", "猫")


def test_an_axis_orders_words_from_one_end_to_the_other():
    placed = ROYALS.along_axis("man", "woman", ["queen", "king"])
    assert [(w.word, round(w.score, 4)) for w in placed] == [("king", 0), ("queen", 0.3906)]
    with pytest.raises(InputError, match="two different words"):
        ROYALS.along_axis("man", "Man", ["king"])


@pytest.mark.parametrize("dimensions", [2, 3])
def test_the_map_is_scikit_learns_pca(dimensions):
    chart, pca = word_map(RANDOM, WORDS[:9], dimensions), PCA(dimensions)
    expected = pca.fit_transform(RANDOM.vectors[:9])
    assert np.abs(list(chart.points.values())) == pytest.approx(np.abs(expected))
    assert chart.variance_kept == pytest.approx(pca.explained_variance_ratio_.sum())


def test_a_map_of_one_word_is_a_point():
    assert list(word_map(ROYALS, ["man", "man"], 3).points["man"]) == [0, 0, 0]


def test_storing_a_byte_a_number_keeps_the_cosines(tmp_path):
    write_vectors(tmp_path, WORDS, RANDOM.vectors)
    words, vectors, _ = read_vectors(tmp_path)
    assert words == WORDS
    assert vectors @ vectors.T == pytest.approx(RANDOM.vectors @ RANDOM.vectors.T, abs=0.03)
