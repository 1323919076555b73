"""No generator or mask shows a blocklisted word, and the probabilities stay the model's own."""

import pytest

from nlpdemo import api
from nlpdemo.text.blocklist import MASK, is_unfit
from nlpdemo.topics.generation import beams, decoding, loading
from nlpdemo.topics.generation.sampling import Sampling


@pytest.fixture(params=[("what the fuck", "what the"), ("这是色情片", "这是色")])
def rude(request):
    text, prompt = request.param
    return loading.count_ngrams([text] * 5 + ["what the cat", "这是色彩"], 2, "none"), prompt


def test_a_blocked_token_keeps_its_probability_and_is_never_drawn(rude, monkeypatch):
    model, prompt = rude
    first, second = decoding.next_tokens(model, prompt, 2, Sampling()).candidates
    assert (first.text, first.blocked, first.after_filters, first.is_text) == (MASK, True, 0, False)
    assert (first.probability, second.after_filters) == (pytest.approx(5 / 6), 1)
    written = [list(decoding.stream(model, prompt, 5, Sampling(), seed))[-1] for seed in range(9)]
    written += beams.search(model, prompt, 3, 3)[-1]
    assert not any(is_unfit(prompt + x.text) for x in written)
    monkeypatch.setenv("NLPDEMO_BLOCKLIST", "0")
    assert is_unfit(prompt + list(decoding.stream(model, prompt, 5, Sampling(0), 0))[-1].text)


@pytest.mark.parametrize(
    "offered",
    [
        lambda: api.next_tokens("They were arrested for having").candidates,
        lambda: api.fill_mask("They had [MASK] in the bedroom.").candidates,
        lambda: api.fill_mask("警方查封了一个色[MASK]网站。").candidates,
    ],
)
def test_the_published_models_candidates_are_marked_in_their_places(offered, monkeypatch):
    hidden = offered()
    monkeypatch.setenv("NLPDEMO_BLOCKLIST", "0")
    assert any(x.blocked for x in hidden)
    for marked, shown in zip(hidden, offered(), strict=True):
        assert marked.probability == shown.probability and not shown.blocked
        assert marked.text == (MASK if marked.blocked else shown.text)
