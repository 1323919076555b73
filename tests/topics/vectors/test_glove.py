from argparse import Namespace
from itertools import permutations

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from finetune.methods import glove
from nlpdemo.errors import InputError
from nlpdemo.models.folder import write_vocabulary
from nlpdemo.topics.vectors.cooccurrence import Cooccurrences, write_counts
from nlpdemo.topics.vectors.storage import centre

WORDS = ["ice", "steam", "solid", "gas", "water"]
TABLE = [
    [0, 0, 40, 2, 58],
    [0, 0, 4, 80, 116],
    [40, 4, 0, 0, 0],
    [2, 80, 0, 0, 0],
    [58, 116, 0, 0, 0],
]


@given(lines=st.lists(st.lists(st.sampled_from("abcx"), max_size=25), min_size=1, max_size=4))
def test_the_counts_are_those_of_a_window_moved_by_hand(tmp_path_factory, lines):
    corpus = tmp_path_factory.getbasetemp() / "corpus.txt"
    corpus.write_text("".join(" ".join(line) + "\n" for line in lines))
    expected = np.zeros((4, 4))
    for line in lines:
        for (i, a), (j, b) in permutations(enumerate(map("abcx".index, line)), 2):
            expected[a, b] += abs(i - j) <= glove.WINDOW
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(glove, "STRETCH", 7)
        found = glove.cooccurrences(glove.numbered(corpus, list("abc")), 3)
    assert found.toarray().tolist() == expected[:3, :3].tolist()


def test_the_gradients_are_those_of_the_papers_loss():
    counts = torch.tensor(TABLE).float()
    words, contexts = torch.randn(2, 5, 4, generator=torch.Generator().manual_seed(0))
    ours = glove._gradients(sparse.csr_array(counts.numpy()), words, contexts)
    w, c = (x.detach().clone().requires_grad_() for x in (words, contexts))
    loss = ((counts / 100).clamp(max=1) ** 0.75 * (w @ c.T - counts.clamp(min=1).log()) ** 2).sum()
    (loss / 2).backward()
    assert ours == pytest.approx(loss.item(), rel=1e-5)
    assert torch.allclose(words.grad, w.grad, atol=1e-4)
    assert torch.allclose(contexts.grad, c.grad, atol=1e-4)


def test_words_with_the_same_company_end_up_together():
    kinds = np.arange(30) % 3
    counts = sparse.csr_array(np.where(kinds[:, None] == kinds, 200, 4))
    vectors, losses = glove.fit(counts, Namespace(seed=0, dimensions=8, epochs=20))
    cosines = centre(vectors) @ centre(vectors).T
    assert ((cosines > 0.5) == (kinds[:, None] == kinds)).all()
    assert losses[-1][1] < losses[0][1] / 10


def test_the_ratios_are_those_worked_by_hand_and_a_dropped_count_is_a_bound(tmp_path):
    write_vocabulary(tmp_path, WORDS)
    write_counts(tmp_path, sparse.csr_array(TABLE), words=5, window=8, least=3)
    counts = Cooccurrences(tmp_path)
    solid, gas, water = counts.probes("Ice ", "steam", WORDS[2:])
    assert (solid.counts, solid.probabilities, solid.ratio) == ((40, 4), (0.4, 0.02), 20)
    assert (gas.exact, gas.ratio, water.ratio) == ((False, True), pytest.approx(0.05), 1)
    assert counts.probes("solid", "gas", ["ice"])[0].counts == (40, 2)
    assert [counts.telling(*pair, 3) for pair in (WORDS[:2], WORDS[1::-1])] == [["solid"], ["gas"]]
    with pytest.raises(InputError, match="“fashion” is not among them"):
        counts.probes("ice", "steam", ["fashion"])
