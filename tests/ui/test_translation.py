"""The Translation tab, drawn without a browser."""

import pytest

from nlpdemo import api
from nlpdemo.errors import InputError
from nlpdemo.models.catalog import SHIPPED
from nlpdemo.models.folder import read_scores
from nlpdemo.ui.core.examples import examples
from nlpdemo.ui.tabs.translation import attempts

VIEWS = ("compare", "steps", "lengths", "bleu")


def test_the_examples_of_failure_do_fail(draw):
    strange, dropped, beamed, long, opposite = (
        x.fields for x in examples("translation") if x.fails
    )
    assert draw("translation", **strange)["compared"].count("⚠ Unsure") == 3
    lost = api.translate(dropped["text"], "attention")
    assert not lost.unsure and "厨房" not in lost.text
    assert (
        "Translated back again, as a check:</span> He drinks coffee every morning."
        in (draw("translation", **dropped)["compared"])
    )
    greedy, searched = (api.translate(beamed["text"], beams=n).sentences[0] for n in (1, 4))
    assert searched.probability > greedy.probability and "哥" in greedy.text
    assert "哥" not in searched.text
    assert draw("translation", **long)["lengths"].count("⚠ Unsure") == 3
    right = api.translate(opposite["text"]).text
    scores = [api.bleu(x, opposite["reference"]).score for x in (right, opposite["own"])]
    assert scores[1] > 2 * scores[0]


@pytest.mark.parametrize(
    ("text", "pairs"),
    [
        ("I bought a book at the station yesterday.", {"昨": "yesterday", "站": "station"}),
        (
            "昨天我在图书馆看见了你的妹妹。",
            {"saw": "看见", "library": "图书馆", "yesterday": "昨天"},
        ),
    ],
)
def test_the_lessons_alignments_are_as_it_says(text, pairs):
    (made,) = api.translate(text, "attention").sentences
    rows = zip(made.target, made.alignment, strict=True)
    looked = {token.text.strip(): made.source[row.argmax()].text for token, row in rows}
    assert all(looked[written] in read for written, read in pairs.items())


@pytest.mark.parametrize("direction", [0, 1])
def test_the_gap_to_attention_is_least_on_the_shortest_sentences(direction):
    plain, attending = (
        [part["bleu"] for part in read_scores(SHIPPED / key)[direction].details["by_length"]]
        for key in ("translation-gru", "translation-attention")
    )
    gaps = [with_it - without for without, with_it in zip(plain, attending, strict=True)]
    assert gaps[0] == min(gaps) and gaps[0] < 3.5 and min(gaps[2:5]) > 5


@pytest.mark.parametrize("view", VIEWS)
def test_text_stays_text(draw, view):
    typed = dict.fromkeys(["text", "reference", "own"], "the <s>cat, \"'><x-y> sat")
    shown = str(
        draw(
            "translation",
            view=view,
            **typed | {"text": f"猫坐下了{typed['text']}", "language": "chinese"},
        )
    )
    assert "&lt;" in shown and "<s>" not in shown and "<x-y" not in shown


def test_translations_are_drawn_as_they_are_written_and_a_click_keeps_them(screen, monkeypatch):
    frames = []

    monkeypatch.setattr(attempts, "paced", lambda steps: (frames.append(x) for x in steps))
    shown = screen("translation", text="I like tea. Where is the station?").run()
    written = len(frames)
    assert written > 20 and "车站" in shown.results["compared"]
    shown.click(row=0, sentence=1)
    assert len(frames) == written and "cannot look back" in shown.results["compared"]


def test_one_models_failure_leaves_the_others(draw, monkeypatch):
    monkeypatch.setenv("NLPDEMO_MODEL_TRANSLATION_ATTENTION_ZH", str(SHIPPED / "vectors-zh"))
    for view, output in (("compare", "compared"), ("lengths", "lengths")):
        shown = draw("translation", view=view, text="我喜欢茶。")[output]
        assert "is not a translation model" in shown and shown.count("I like tea.") == 2


def test_a_reference_must_be_there_and_in_the_translations_language(draw):
    for reference, cause in ((" ", "Type a reference"), ("I like tea.", "must be in Chinese")):
        with pytest.raises(InputError, match=cause):
            draw("translation", view="bleu", text="I like tea.", reference=reference)


def test_a_traditional_reference_is_matched_and_shown_as_typed(draw):
    shown = draw("translation", view="bleu", text="I like tea.", reference="我喜歡茶。")["scored"]
    assert "<b>100.0</b>" in shown and "<bdi>喜歡</bdi>" in shown
