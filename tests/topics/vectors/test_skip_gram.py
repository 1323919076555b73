import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from nlpdemo.data.sources import sample_text
from nlpdemo.errors import InputError
from nlpdemo.topics.vectors import skip_gram
from nlpdemo.topics.vectors.projection import trails, word_map

FOUR = """the king lives in the palace
the queen lives in the palace
a man is a human
the man is king"""
SCATTERED = "\n".join(f"a{i} b{i}\na{i} c{i}" for i in range(2001))


def test_a_step_is_the_gradient_that_torch_finds():
    draw = np.random.default_rng(0)
    vectors, contexts = draw.normal(size=(2, 6, 4))
    centres, others = np.array([0, 1]), np.array([[2, 3], [4, 5]])
    v, u = (torch.tensor(matrix, requires_grad=True) for matrix in (vectors, contexts))
    dots = torch.einsum("bd,bod->bo", v[centres], u[others])
    loss = -torch.nn.functional.logsigmoid(dots * torch.tensor([1, -1])).sum()
    loss.backward()
    assert skip_gram.step(vectors, contexts, centres, others, 0.1) == pytest.approx(loss.item())
    for ours, theirs in [(vectors, v), (contexts, u)]:
        assert ours == pytest.approx((theirs - 0.1 * theirs.grad).detach().numpy())


def test_without_negative_samples_every_vector_collapses_into_one():
    with_them, without = (skip_gram.train(FOUR, negatives=n) for n in (5, 0))
    assert with_them.space().similarity("palace", "human") < 0.5
    assert (without.history[-1] @ without.history[-1].T).min() > 0.95
    assert without.mean_cosine(30) > 0.95 and without.losses[-1] < with_them.losses[-1]


@pytest.mark.parametrize(("language", "animals"), [("en", "cat dog fox"), ("zh", "小猫 小狗 狐狸")])
def test_the_sample_corpus_teaches_its_word_classes(language, animals):
    run, (first, *others) = skip_gram.train(sample_text(f"toy-{language}")), animals.split()
    assert {found.word for found in run.space().neighbors(first, 2).words} == set(others)
    assert run.losses[-1] < run.losses[0]


def test_the_window_stays_inside_its_sentence_and_chinese_is_segmented():
    run = skip_gram.train("酒店很干净\n房间很干净", window=1, negatives=2)
    assert sorted(run.words) == sorted(["酒店", "很", "干净", "房间"])
    assert [(word, len(drawn)) for word, drawn in run.examples(0, 2)] == [("很", 2)]


@pytest.mark.parametrize(
    "corpus", ["one\ntwo\nthree", "a b a b", "!!!", pytest.param(SCATTERED, id="no common pair")]
)
def test_a_corpus_with_nothing_to_learn_is_refused(corpus):
    with pytest.raises(InputError, match="needs sentences"):
        skip_gram.train(corpus)


@pytest.mark.parametrize("epoch", [-1, 31, 1.5])
def test_an_epoch_that_was_never_run_is_refused(epoch):
    with pytest.raises(InputError, match="epoch"):
        skip_gram.train("I love NLP").space(epoch)


@settings(max_examples=20)
@given(
    words=st.lists(st.sampled_from(["i", "love", "nlp"]), min_size=3, max_size=3),
    epoch=st.sampled_from([0, 1, 30]),
    negatives=st.sampled_from([0, 5]),
)
def test_three_words_answer_each_question_with_what_there_is(words, epoch, negatives):
    run = skip_gram.train("I love NLP", negatives=negatives)
    space, every = run.space(epoch), set(run.words)
    assert {x.word for x in space.analogy(*words, top=6).words} == every - set(words)
    assert {x.word for x in space.analogy(*words, top=6, exclude_inputs=False).words} == every
    assert {x.word for x in space.neighbors(words[0], 10).words} == every - {words[0]}
    for dimensions in (2, 3):
        points = np.array(list(word_map(space, words, dimensions).points.values()))
        assert points.shape == (len(set(words)), dimensions) and np.isfinite(points).all()
    assert np.isfinite(trails(run.history)).all()
