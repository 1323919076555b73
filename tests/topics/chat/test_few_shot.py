import pytest
import torch
import transformers

from nlpdemo import api
from nlpdemo.errors import InputError
from nlpdemo.topics.chat import few_shot, loading
from nlpdemo.topics.chat.few_shot import Row
from nlpdemo.topics.chat.model import ChatModel

EXAMPLES = (Row("Lovely film", "go"), Row("Dull book", "no"))
TESTED = (Row("A fine day", "go"), Row("A fine day, but cold", "gone"), Row("很好", "no"))
# A token of the tiny model is a byte. "go" differs from "gone" only where its turn ends.
OPENINGS = {"go": ["go<|im_end|>", "Go<|im_end|>"], "gone": ["gon", "Gon"], "no": ["n", "N"]}


@pytest.mark.parametrize("float32", ["0", "1"])
def test_with_a_shared_cache_the_labels_get_what_transformers_gives(
    bilingual, monkeypatch, float32
):
    monkeypatch.setenv("NLPDEMO_FLOAT32", float32)  # torch's cache is changed in place
    monkeypatch.setattr(few_shot, "chat_model", lambda _: ChatModel(bilingual))
    network = transformers.AutoModelForCausalLM.from_pretrained(bilingual)
    tokenizer = transformers.AutoTokenizer.from_pretrained(bilingual)

    def probability(prompt, opening):
        ids, count = tokenizer(prompt + opening)["input_ids"], len(tokenizer(opening)["input_ids"])
        with torch.inference_mode():
            logits = network(torch.tensor([ids[:-1]])).logits[0, -count:]
        return logits.double().softmax(1)[range(count), ids[-count:]].prod().item()

    for answer in few_shot.by_prompt("Which?", EXAMPLES, TESTED, list(OPENINGS)):
        text = answer.prompt.text
        assert "Which?\n\nDull book<|im_end|>\n<|im_start|>assistant\nno<|im_end|>" in text
        own = {label: sum(probability(text, x) for x in OPENINGS[label]) for label in OPENINGS}
        total = sum(own.values())
        assert answer.on_labels == pytest.approx(total, rel=1e-3)
        assert answer.probabilities == pytest.approx({k: v / total for k, v in own.items()}, 1e-3)


def test_the_examples_are_read_once_for_all_the_rows(bilingual, monkeypatch):
    model, read = loading.chat_model("en"), []
    step = model.step
    monkeypatch.setattr(model, "step", lambda ids, *state: read.extend(ids) or step(ids, *state))
    answers = few_shot.by_prompt("Which?", EXAMPLES, TESTED, ["go", "no"])
    assert len(read) < sum(len(answer.prompt.ids) for answer in answers) / 2


def test_the_classifier_is_the_sentiment_tabs_held_to_the_labels():
    (answer,) = few_shot.by_classifier([Row("It was fine.", "positive")], ["negative", "positive"])
    assert answer.probabilities == pytest.approx(
        api.sentiment("It was fine.", neutral=False).probabilities
    )
    with pytest.raises(InputError, match="new training"):
        few_shot.by_classifier(TESTED, ["go", "no"])


def test_rows_are_read_however_they_are_typed():
    rows = few_shot.read_rows('a, b | Yes\r\n\n"c, d",no\ne\tno\n好，很好｜好评')
    assert rows == (Row("a, b", "yes"), Row("c, d", "no"), Row("e", "no"), Row("好，很好", "好评"))


@pytest.mark.parametrize(
    ("examples", "tested", "cause"),
    [
        ("a | x\nno label", "b | y", "Line 2"),
        ("a | ", "b | y", "Line 1"),
        ("", "b | y", "at least one example"),
        ("a | x", "", "at least one row"),
        ("a | x", "A | y", "both an example and a row"),
        ("a | x", "b | x", "from 2 to 8"),
        ("a | x", "b | y\n" * 41, "limit is 40"),
    ],
)
def test_an_unfair_or_unreadable_test_is_refused(examples, tested, cause):
    with pytest.raises(InputError, match=cause):
        few_shot.labels_of(few_shot.read_rows(examples), few_shot.read_rows(tested))


def test_no_example_is_left_out_without_a_word(bilingual):
    with pytest.raises(InputError, match="do not fit"):
        few_shot.by_prompt("Which? " * 100, EXAMPLES * 2, TESTED, ["go", "no"])
