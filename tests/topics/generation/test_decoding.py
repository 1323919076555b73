import numpy as np

from nlpdemo.topics.generation.decoding import RECENT, next_tokens, stream
from nlpdemo.topics.generation.protocol import Encoded, LanguageModel
from nlpdemo.topics.generation.sampling import Sampling

GREEDY = Sampling(temperature=0)


class Reciter(LanguageModel):
    """A language model of bytes that recites a script and then ends. With none, it babbles."""

    context, end_token, unknown_token = 64, 256, None

    def __init__(self, script=b""):
        self.script = [*script, self.end_token] if script else []
        self.prompts, self.unwritable = [], []

    def encode(self, text):
        return Encoded([], list(text.encode()), [])

    def token_bytes(self, token):
        return bytes([token]) if token < 256 else b"<end>"

    def step(self, tokens, memory=None):
        if memory is None:
            self.prompts.append(bytes(tokens))
        logits = np.full(257, -np.inf)
        logits[self.script[memory or 0] if self.script else slice(97, 123)] = 0
        return logits, (memory or 0) + 1


def test_only_whole_characters_are_streamed():
    text = "熊猫很可爱🙂好"
    steps = list(stream(Reciter(text.encode()), "x", 40, GREEDY, None))
    assert {step.text for step in steps} == {text[:i] for i in range(len(text) + 1)}
    assert (steps[-1].tokens, steps[-1].ended) == (len(text.encode()), True)


def test_a_character_that_is_cut_off_or_broken_is_left_out():
    *_, last = stream(Reciter(b"a\xffb" + "猫".encode()), "x", 5, GREEDY, None)
    assert last.text == "ab"


def test_a_seed_repeats_the_text_while_others_generate():
    def start(seed):
        return stream(Reciter(), "x", 20, Sampling(), seed)

    *_, alone = start(7)
    *_, (interleaved, other) = zip(start(7), start(8), strict=True)
    assert alone.text == interleaved.text != other.text


def test_the_frequency_penalty_counts_each_recent_use_of_a_word():
    sampling = Sampling(top_k=0, top_p=1, frequency_penalty=np.log(2))
    prompt = "c" * 9 + "," * RECENT + "aab"  # the c's are too long ago
    model = Reciter()
    model.context = 1000
    after = {x.text: x.after_filters for x in next_tokens(model, prompt, 26, sampling).candidates}
    assert np.allclose([after[x] / after["z"] for x in "abc"], [0.25, 0.5, 1])


def test_the_frequency_penalty_spares_punctuation():
    class Hesitant(Reciter):
        def step(self, tokens, memory=None):
            logits = np.full(257, -np.inf)
            logits[list(b"a,")] = 0
            return logits, None

    sampling = Sampling(top_p=1, frequency_penalty=np.log(3))
    found = next_tokens(Hesitant(), ",a,", 2, sampling).candidates
    assert {x.text: round(x.after_filters, 6) for x in found} == {",": 0.75, "a": 0.25}


def test_the_seed_that_was_drawn_is_reported():
    *_, first = stream(Reciter(), "x", 20, Sampling(), None)
    *_, again = stream(Reciter(), "x", 20, Sampling(), first.seed)
    assert first == again


def test_a_long_prompt_keeps_its_end_and_says_so():
    model = Reciter()
    *_, last = stream(model, "a" * 100 + "z", 20, GREEDY, None)
    assert model.prompts == [b"a" * 43 + b"z"]
    assert (last.prompt_tokens, last.trimmed_tokens, last.tokens) == (101, 57, 20)


def test_a_small_context_slides_and_is_never_exceeded():
    model, step, held = Reciter(), Reciter.step, []

    def counting(tokens, memory=None):
        held.append((memory or 0) + len(tokens))
        return step(model, tokens)[0], held[-1]

    model.step = counting
    *_, last = stream(model, "abc", 200, Sampling(), 1)
    assert last.tokens == 200 and max(held) == model.context and min(held[40:]) > model.context // 2


def test_a_token_that_stands_for_no_text_is_never_drawn():
    model = Reciter()
    model.unwritable = list(range(97, 122))
    assert list(stream(model, "x", 5, Sampling(), 1))[-1].text == "zzzzz"


def test_a_continuation_goes_on_from_the_tokens_that_it_is_given():
    model = Reciter()
    *_, last = stream(model, "x", 5, GREEDY, None, begun="猫".encode())
    assert (last.text, last.pieces) == ("猫aa", ("", "", "猫", "a", "a"))
    assert model.prompts == ["x猫".encode()]


def test_no_repeat_breaks_a_greedy_loop():
    *_, looping = stream(Reciter(), "x", 6, GREEDY, None)
    *_, varied = stream(Reciter(), "x", 6, Sampling(0, no_repeat_ngram=2), None)
    assert (looping.text, varied.text) == ("aaaaaa", "aabaca")


def test_part_of_a_character_is_shown_in_hex():
    (candidate,) = next_tokens(Reciter("猫".encode()), "x", 5, Sampling()).candidates
    assert (candidate.text, candidate.is_text) == ("E7", False)
