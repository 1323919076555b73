import json
import random

import pytest

from finetune import qa
from finetune.common import answer_scores, data, encoder
from finetune.methods import abstention, span_reader
from nlpdemo import api
from nlpdemo.data.questions import Question, read_questions
from nlpdemo.errors import InputError
from nlpdemo.models.folder import read_manifest, read_scores
from nlpdemo.text.spans import Span


def record(passage, question, answer, **more):
    answers = {"text": [answer], "answer_start": [passage.find(answer)]}
    return {"context": passage, "question": question, "answers": answers} | more


def write(path, records):
    path.parent.mkdir(exist_ok=True)
    path.write_text("\n".join(json.dumps(x, ensure_ascii=False) for x in records), "utf-8")


def row(passage, question, answer):
    start = passage.index(answer)
    return Question(passage, question, (Span(answer, start, start + len(answer)),))


def test_an_adapter_is_trained_scored_and_used(tmp_path, tiny_bert):
    draw, records = random.Random(0), []
    for i in range(200):
        name, place = draw.choice(["张三", "李四"]), draw.choice(["北京", "上海"])
        passage = f"{i}。" + "在。" * draw.randrange(3) + f"{name}去{place}。"
        records.append(record(passage, f"{name}去", place))
    write(tmp_path / "trips.jsonl", records)
    flags = f"--language zh --data trips.jsonl --base-model {tiny_bert} --learning-rate 0.01"
    qa.main(f"{flags} --epochs 15 --output out".split())
    assert read_scores(tmp_path / "out")[0].value >= 0.9
    assert api.answer("李四去", "777。在。李四去上海。", "out").text == "上海"
    assert "logistic regression" in (tmp_path / "out/README.md").read_text("utf-8")


def test_a_finished_reader_learns_only_when_to_decline(tmp_path, with_head):
    reader = with_head("AutoModelForQuestionAnswering", ["start", "end"])
    records = [
        record(f"the key{i} is in box {i}x.", f"where is key{i}", f"{i}x") for i in range(30)
    ]
    write(tmp_path / "keys/validation.jsonl", records)
    flags = f"--language en --data keys --base-model {reader} --output out"
    with pytest.raises(InputError, match="no training split"):
        qa.main(flags.split())
    qa.main(f"{flags} --model finished".split())
    assert read_manifest(tmp_path / "out").config["abstention"]["weights"][2] > 0
    assert not list((tmp_path / "out").glob("*.safetensors"))
    ours, theirs = (api.answer("where is it", "it is in a box.", x) for x in ("out", reader))
    assert ours.candidates == theirs.candidates and ours.answerable != theirs.answerable


def test_no_passage_is_in_two_splits(tmp_path):
    records = [
        record(f"Box {i // 2} is red.", f"q{i}?", "red", title=f"t{i // 4}") for i in range(40)
    ]
    write(tmp_path / "set/train.jsonl", records[:20])
    write(tmp_path / "set/validation.jsonl", records[15:])
    write(tmp_path / "one.jsonl", records)
    for source in ("set", "one.jsonl"):
        (splits,) = data.questions([source])
        parts = [{x.text for x in part} for part in (splits.train, splits.validation, splits.test)]
        assert all(parts) and sum(map(len, parts)) == len(set.union(*parts)) == 20


def test_an_excerpt_points_at_its_answer_or_else_lacks_it(tiny_bert):
    base, asked = encoder.Base("zh", str(tiny_bert)), "李四去"
    question = row("上海在。" + "张三在。" * 60 + "李四去上海。" + "张三在。" * 60, asked, "上海")
    for seed in range(20):
        shown = span_reader.reading(question, base, random.Random(seed), hide=False)
        first, last = shown.label
        assert base.tokenizer.decode(shown.ids[first : last + 1]) == "上 海"
        assert "去 上 海" in base.tokenizer.decode(shown.ids) or first == shown.passage_start
        if hidden := span_reader.reading(question, base, random.Random(seed), hide=True):
            assert hidden.label == [0, 0] and "上" not in base.tokenizer.decode(hidden.ids)


@pytest.mark.parametrize(
    ("given", "right", "f1"),
    [
        ("The Denver Broncos!", "Denver Broncos", 1),
        ("Broncos of old", "Denver Broncos", 0.4),
        ("《北京》大学", "北京", 2 / 3),
        ("2018年10月", "2018年", 2 / 3),
        ("", "北京", 0),
    ],
)
def test_f1_worked_by_hand(given, right, f1):
    assert answer_scores.f1(given, row(right, "?", right)) == pytest.approx(f1)


def test_the_threshold_is_the_highest_that_costs_no_more_than_it_may():
    answerable, earned = [0.01, 0.02, 0.03, 0.04, *[0.9] * 296], [1, 0, 1, 1, *[1] * 296]
    assert abstention.threshold(answerable, earned) == 0.03


def test_squads_own_json_reads_as_its_lines_do_and_a_wrong_offset_is_mended(tmp_path):
    asked = {"question": "Where?", "answers": [{"text": "Oslo", "answer_start": 1}]}
    nested = {"data": [{"title": "t", "paragraphs": [{"context": "In Oslo.", "qas": [asked]}]}]}
    (tmp_path / "a.json").write_text(json.dumps(nested, indent=1), "utf-16")
    write(tmp_path / "a.jsonl", [record("In Oslo.", "Where?", "Oslo", title="t")])
    write(tmp_path / "lines.json", [record("In Oslo.", "Where?", "Oslo", title="t")] * 2)
    first, *others = (read_questions(tmp_path / x)[0] for x in ("a.json", "a.jsonl", "lines.json"))
    assert first.answers == (Span("Oslo", 3, 7),) and others == [first, first]


@pytest.mark.parametrize(
    ("second", "cause"),
    [
        ({"context": "a"}, "Record 2 of a.jsonl needs"),
        (record("a", "b", "c"), "not in the passage"),
    ],
)
def test_a_faulty_record_is_named(tmp_path, second, cause):
    write(tmp_path / "a.jsonl", [record("a", "b", "a"), second])
    with pytest.raises(InputError, match=cause):
        read_questions(tmp_path / "a.jsonl")
