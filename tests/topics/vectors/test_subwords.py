import numpy as np
import pytest

from finetune.methods import subword_vectors
from nlpdemo.errors import InputError
from nlpdemo.topics.vectors.space import VectorSpace
from nlpdemo.topics.vectors.storage import read_vectors, unit, write_vectors
from nlpdemo.topics.vectors.subwords import character_ngrams

WORDS = "so good snow board token i love cats 4 71 机器 学习 机 porn".split()


@pytest.fixture(scope="module")
def space():
    vectors = unit(np.random.default_rng(0).normal(size=(len(WORDS) + 3, 16)))
    return VectorSpace(WORDS, vectors[3:], (["ize", "er>", "猫"], vectors[:3]))


def test_the_ngrams_are_fasttexts():
    assert character_ngrams("cat") == ["<ca", "cat", "at>", "<cat", "cat>", "<cat>"]


@pytest.mark.parametrize(
    ("word", "pieces"),
    [
        ("snowboard", ["snow", "board"]),
        ("snow-board's", ["snow", "board"]),
        ("#ilovecats", ["i", "love", "cats"]),
        ("sooooo", ["so"]),
        ("gooood", ["good"]),
        ("471", ["4", "71"]),
        ("tokenizer", ["token", "ize", "er>"]),
        ("机器学习", ["机器", "学习"]),
        ("機器貓", ["機器", "貓"]),
    ],
)
def test_a_word_is_built_from_pieces_which_are_not_then_its_neighbours(space, word, pieces):
    found = space.neighbors(word, 20)
    assert found.pieces == {word: pieces}
    assert {x.word for x in found.words}.isdisjoint(pieces)


def test_each_piece_counts_for_its_length(space):
    expected = unit(4 * space["snow"] + 5 * space["board"])
    assert space["snowboard"] == pytest.approx(expected, abs=1e-6)
    assert space.neighbors("snow", 1).pieces == {}


def test_a_word_with_no_known_piece_gets_no_invented_vector(space):
    with pytest.raises(InputError, match="“qqxz” is not among"):
        space.neighbors("qqxz", 1)


def test_an_unfit_neighbour_keeps_its_place_and_score_but_not_its_text(space, monkeypatch):
    hidden = space.neighbors("snow", 20).words
    with pytest.raises(InputError, match="blocklist"):
        space.neighbors("porntoken", 1)
    monkeypatch.setenv("NLPDEMO_BLOCKLIST", "0")
    shown = space.neighbors("snow", 20).words
    assert [x.score for x in hidden] == [x.score for x in shown]
    assert [(a.word, b.word) for a, b in zip(hidden, shown, strict=True) if a.blocked] == [
        ("■■■", "porn")
    ]


def test_fitted_ngrams_carry_what_their_words_share_through_a_folder(tmp_path):
    words = [
        stem + ending for stem in "walk jump cook play read".split() for ending in ("ed", "ing")
    ]
    vectors = np.array([[1.0, 0.1], [0.1, 1.0]] * 5)
    write_vectors(tmp_path, words, vectors, subword_vectors.fit(words, vectors))
    space = VectorSpace(*read_vectors(tmp_path))
    assert space.similarity("zumped", "walked") > space.similarity("zumped", "walking")
    assert space.similarity("zumbing", "walking") > 0.9
