"""What the Attention tab draws."""

import re
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nlpdemo.topics.attention.forward_pass import follow
from nlpdemo.topics.attention.prompts import read_prompt
from nlpdemo.topics.attention.senses import senses
from nlpdemo.ui.core.examples import examples
from nlpdemo.ui.tabs.attention import scatter, step_layout

EXAMPLES = {x.label["en"]: x.fields for x in examples("attention")}


@pytest.mark.parametrize(
    ("label", "phrase"),
    [
        ("What is “it”?", "of its attention to “cat”"),
        ("What is “它”?", "of its attention to “猫”"),
        ("this “it” is the milk", "of its attention to “cat”"),
        ("this “它” is the milk", "of its attention to “猫”"),
        ("the wrong capital", "Output ␣Sydney"),
        ("A Chinese word", "首都是北京。"),
        ("Exactly four characters", "堪培拉是澳大利亚的首都。"),
        ("Twelve bats", "Bats hunt insects at night. 4"),
    ],
)
def test_an_example_shows_what_its_label_says(screen, label, phrase):
    assert screen("attention", **EXAMPLES[label]).run().lacks([phrase]) == []


@pytest.mark.parametrize(("model", "interface"), [("gpt2", "en"), ("bert", "zh")])
def test_each_step_draws_its_own_numbers_in_the_visitors_characters(draw, model, interface):
    fields = {"view": "follow", "model": model, "prompt": "他買了<s>電[MASK]。"}
    prompt = read_prompt(fields["prompt"], model, "zh")
    stages = follow(prompt, prompt.predicting).stages
    for stage in (0, 1, len(stages) - 1):
        for at, step in enumerate(stages[stage]):
            picked = {"stage": stage, "step": at, "head": 1, "page": 1}
            shown = draw("attention", interface, picked=picked, **fields)["journey"]
            assert "電" in shown and "电" not in shown and "<s>" not in shown
            if step.name not in ("weights", "logits", "softmax"):
                values = (step.values[1] if step.heads else step.values)[4:8]
                total = re.findall("<td>(.*?)</td>", shown.split('class="total"')[1])
                read = [float(x.replace("−", "-")) for x in total]
                assert read == pytest.approx(values.tolist(), abs=6e-4, rel=6e-4)
    expected = {"gpt2": [(0, 6), (6, 11)], "bert": [(0, 5), (6, 10)]}
    assert step_layout.shortcuts(stages[1]) == expected[model]


def test_a_chinese_class_gets_a_lessons_chinese_example(tools):
    step = tools["attention"].lessons[1].steps[0]
    assert "巴黎" in step.version("zh").fields["prompt"] and step.version("en") is step
    assert step.version("zh").fields["model"] == step.fields["model"]


places = st.sampled_from([-0.5, 0, 0.001, 0.03, 0.5]) | st.floats(-1, 1)


@given(points=st.lists(st.tuples(places, places), min_size=2, max_size=12))
def test_no_number_on_the_map_covers_another_or_a_dot_or_leaves_the_plot(points):
    marks = scatter.lay_out(np.array(points))
    assert all(abs(a.label - b.label) > 2 * scatter.LABEL for a, b in combinations(marks, 2))
    assert all(abs(a.label - b.dot) > scatter.LABEL + scatter.DOT for a in marks for b in marks)
    centres = np.array([(x.label.real, x.label.imag) for x in marks])
    assert (np.minimum(centres, scatter.SIZE - centres) > scatter.LABEL).all()


def test_alike_sentences_outweigh_the_meaning_in_the_failing_example():
    (fields,) = (x.fields for x in examples("attention") if x.fails and "word" in x.fields)
    uses = senses(fields["word"], fields["sentences"].split("\n"), "en").uses
    assert [use.nearest for use in uses[:2]] == [1, 0]
