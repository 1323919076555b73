"""The Train tab, and uploads on the other tabs, in the browser."""

import re

import openpyxl
from playwright.sync_api import expect

from nlpdemo import limits
from nlpdemo.topics.experiments import sequence_learner

MARKUP = "<b>x</b>{{7*7}}"
ROWS = [
    (f"{word} {i} {MARKUP}", label)
    for i in range(20)
    for word, label in [("好", "=好"), ("差", MARKUP)]
]
UNCLEAR = (
    "问,答,甲,乙\n"
    + "".join(f"{t},an answer {i} {MARKUP},{x},{i % 3}\n" for i, (t, x) in enumerate(ROWS))
    + "缺,a,,1"
)


def choose(visitor, role, name, output="file"):
    visitor[output].locator(f"[data-role={role}]").get_by_text(name, exact=True).click()


def test_from_an_unclear_upload_to_a_labelled_file_and_a_model_loaded_elsewhere(visit):
    visitor, other = visit("train"), visit("train")
    visitor.upload("班级.csv", UNCLEAR.encode("gbk"))
    expect(visitor["file"]).to_contain_text("Which column of 班级.csv holds the texts?")
    choose(visitor, "text", "问")
    expect(visitor["file"]).to_contain_text("holds the labels?")
    choose(visitor, "label", "甲")
    expect(visitor["file"]).to_contain_text("1 row was skipped. No label: line 42.")
    expect(visitor["about"]).to_contain_text("40 rows: 32 to learn from")
    visitor.run(attempt="好")
    expect(visitor["result"]).to_contain_text(re.compile(r"#2 .*班级\.csv.*100\.0%", re.DOTALL))
    expect(visitor["file"]).to_contain_text("Labels are from “甲”. Line 1 is the header.")
    visitor["result"].locator("[data-pick]").first.click()
    expect(visitor["examples"]).to_contain_text(MARKUP)
    expect(visitor["working"].locator(".sum")).to_contain_text("好")

    def rows(download):
        with download.value.path().open("rb") as file:
            return [row[:2] for row in openpyxl.load_workbook(file).active.values]

    with visitor.page.expect_download() as labelled:
        visitor.upload("new.txt", "真好\n\n=差", "label")
    assert rows(labelled) == [("真好", "=好"), (None, None), ("=差", MARKUP)]
    visitor["download"].locator("summary").click()
    with visitor.page.expect_download() as labelled:
        choose(visitor, "header", "is the header", "download")
    assert rows(labelled)[0] == ("真好", "predicted label")
    with visitor.page.expect_download() as model:
        visitor["save"].click()
    assert model.value.suggested_filename == "logistic-2.zip"

    other["data"].click()
    other.page.get_by_role("option", name="Your own table").click()
    expect(other["notice"]).to_have_text("Upload a file or paste a table first.")
    expect(other["runs"]).not_to_contain_text("班级")
    other.upload("notes.txt", "no model", "load")
    expect(other["download"]).to_contain_text("notes.txt is not a classifier")
    other.upload("mine.zip", model.value.path().read_bytes(), "load")
    expect(other["result"]).to_contain_text("班级.csv")


def test_stop_keeps_the_best_model_and_looking_around_does_not_end_the_run(visit, monkeypatch):
    # So that no machine is fast enough, or slow enough, for the run to end before it is stopped.
    monkeypatch.setattr(sequence_learner, "default_epochs", lambda *_, **__: 10**6)
    monkeypatch.setenv("NLPDEMO_TRAINING_SECONDS", "600")
    visitor = visit("train")
    visitor.click("LSTM")
    visitor.unfold()
    expect(visitor["features"]).to_be_hidden()
    visitor.run()
    expect(visitor["result"].locator(".live")).to_be_visible()
    expect(visitor["curves"].locator(".trace")).to_have_count(4)
    visitor.box("attempt").fill("awful")
    visitor["classify"].click()
    expect(visitor["working"].locator(".verdict")).to_contain_text("Negative")
    visitor.switch_to("中文")
    expect(visitor["result"]).to_contain_text("当前的验证准确率")
    visitor["stop"].click()
    expect(visitor["result"]).to_contain_text("已提前停止")
    expect(visitor["runs"]).to_contain_text("#2 LSTM")
    expect(visitor["working"].locator(".note").first).to_have_text("awful")


def test_a_comparison_collects_its_runs_and_each_can_be_opened(visit):
    visitor = visit("train")
    visitor["compare_features"].click()
    expect(visitor["runs"].locator("button")).to_have_count(3)
    expect(visitor["ranking"].locator(".ytick")).to_have_count(3)
    visitor["runs"].get_by_text("#2 Logistic regression · Bag of words").click()
    expect(visitor["working"]).to_contain_text("Count")


def test_a_table_that_cannot_be_used_says_why_and_loses_nothing(visit):
    visitor = visit("train", locale="zh-CN")
    for name, content, cause in [
        ("a.pdf", "%PDF", "请另存为"),
        ("a.csv", "text,label\n" + "".join(f"t{i},x\n" for i in range(9)), "至少需要两个类别"),
        ("big.csv", b"x" * (limits.UPLOAD_BYTES + 1), "big.csv 超过了 20 MB"),
    ]:
        visitor.upload(name, content)
        expect(visitor["notice"]).to_contain_text(cause)
    visitor["open_paste"].click()
    pasted = "".join(f"句子{i}\t{'好坏'[i % 2]}\n" for i in range(12))
    visitor.box("pasted").fill(pasted + "另一句\t妤")
    visitor["paste"].click()
    expect(visitor["notice"]).to_contain_text("类别“妤”")
    expect(visitor["result"]).to_contain_text("#1")
    visitor.box("pasted").fill(pasted)
    visitor["paste"].click()
    expect(visitor["about"]).to_contain_text("共 12 条")
    expect(visitor.box("data")).to_have_value("你自己的表格")


def test_tfidf_and_sentiment_take_uploads(visit):
    visitor = visit("tfidf")
    visitor.upload("a.csv", UNCLEAR)
    choose(visitor, "text", "答")
    expect(visitor["map"]).to_contain_text("of 41")
    expect(visitor["file"]).to_contain_text("41 rows")
    choose(visitor, "header", "is data")
    expect(visitor["map"]).to_contain_text("of 42")
    visitor.switch_to("中文")
    expect(visitor["file"]).to_contain_text("文本取自第 2 列。 没有表头。")
    visitor.switch_to("English")
    visitor.settle().run(documents="other texts")
    expect(visitor["file"]).to_be_hidden()
    visitor.open("sentiment").upload("b.csv", 'Review;id\n"i love\nit";1\nawful;2'.encode("utf-16"))
    expect(visitor.box("text")).to_have_value("i love it\nawful")
    expect(visitor["verdicts"].locator("tr")).to_have_count(3)
    visitor.upload("c.txt", "good " * 1500 + "\n" + "bad " * 1500)
    expect(visitor["file"]).to_contain_text("No room on this tab: line 2.")
