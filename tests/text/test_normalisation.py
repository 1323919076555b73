import textwrap
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nlpdemo.text.normalisation import normalise
from nlpdemo.text.segmentation import segment
from nlpdemo.text.sentences import sentence_spans
from tests.strategies import awkward_text

ENGLISH = (
    "Marie Curie left Warsaw for Paris in 1891. She studied physics there, met Pierre Curie, and "
    "later taught at the University of Paris. Her daughter Irene worked with Frederic Joliot near "
    "New York for a time. Both of them won a Nobel Prize."
)
CHINESE = (
    "鲁迅生于浙江绍兴，曾赴日本留学，后来在北京大学任教。他的学生王小明喜欢自然语言处理，"
    "毕业以后去了联合国教科文组织工作。几年之后，他回到上海，和李建国一起办了一所学校。"
)


@pytest.mark.parametrize(
    ("pasted", "typed"),
    [
        (
            "The ﬁlm was terriﬁc, ﬂawless, oﬀ",
            "The film was terrific, flawless, off",
        ),
        ("我在北京\u2f24学学习\u2f83然语\u2f94", "我在北京大学学习自然语言"),
        ("\u2ec4安的\u2ed3城，用\u2f3e", "西安的长城，用户"),
        ("快\uf914\U000e0100", "快乐"),
        ("ＷｉＦｉ很好，３．５元！", "WiFi很好，3.5元！"),
        ("Ｉｔ\u3000ｉｓ\u3000ｏｋ，ｎｏ？", "It is ok,no?"),
        ("𝐠𝐫𝐞𝐚𝐭 Henry Ⅷ", "great Henry VIII"),
        ("cafe\u0301 in Zu\u0308rich", "café in Zürich"),
        ("cafe\u200b\u0301", "café"),
        ("\ufeffwon\xadder\u200bful\u2060 \u202afilm\u202c", "wonderful film"),
        ("北\u200b京\u200d人", "北京人"),
        ("well\u2011known\xa0fact\u2009here", "well-known fact here"),
        ("one\r\ntwo\u2028three\rfour", "one\ntwo\nthree\nfour"),
        ("inter-\nnational", "international"),
        ("an inter- \r\n  national ﬁ-\nnal", "an international final"),
        ("inter\xad\nnational", "international"),
        ("a well-\nknown state-of-\nthe-art high-\nway", "a well-known state-of-the-art highway"),
        ("un-\nwatchable, pro-\nAmerican, COVID-\n19", "unwatchable, pro-American, COVID-19"),
        ("自然语\n言处理", "自然语言处理"),
        ("我在北京\n大学读书", "我在北京大学读书"),
        (
            "昨天下午在学校礼堂里做报告的是王\n小明教授，他讲了两个小时。",
            "昨天下午在学校礼堂里做报告的是王小明教授，他讲了两个小时。",
        ),
        ("the University of\nParis", "the University of Paris"),
        ("It wasnt good. I DONT care, I cant.", "It wasn't good. I DON'T care, I can't."),
        ("wasn´t wasn’t wasn`t wasn‘t wasnʼt wasn＇t", " ".join(["wasn't"] * 6)),
        ("“Thats the students’ book…”", "\"That's the students' book...\""),
    ],
)
def test_pasted_text_becomes_what_a_keyboard_gives(pasted, typed):
    assert normalise(pasted).text == typed


@pytest.mark.parametrize(
    "text",
    [
        "10² ½ ① 25℃ H₂O ™",
        "他说：“好！”……（真的？）",
        "❤️ 👨‍👩‍👧 👍🏽 1️⃣ 🏳️‍🌈 👩🏽‍💻 🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f",
        "as was his wont, the cant of politics, he is wont to go, a.com/dont, @cant",
        "run `make` now",
        "一份新发现的手稿显示这位物理学家曾写信给爱因斯坦\n玻尔指出，这封信十分重要。",
        "A manuscript shows that the physicist once wrote to Einstein\nBohr said it mattered most.",
        "张三\n李四\n王五",
        "Alice\nBob\nCarol",
        "Roses are red,\nviolets are blue",
        "床前明月光，\n疑是地上霜。",
        "Things to buy in\n- milk\n- eggs",
        "The first paragraph ends here, and it is long enough to fill a line.\nThe second begins.",
        "教育部公布今年全国高等学校招生计划的方案\n上海队在主场战胜广东队取得三连胜的好成绩\n央行宣布下月起下调金融机构的存款准备金率",
    ],
)
def test_what_only_resembles_those_is_left_alone(text):
    assert normalise(text).text == text


@pytest.mark.parametrize("width", range(36, 100, 7))
def test_a_wrapped_paragraph_is_whole_again_under_its_headline(width):
    english = textwrap.fill(ENGLISH, width)
    chinese = "\n".join(textwrap.wrap(CHINESE, min(width // 2, 40)))
    assert normalise(f"Two Scientists\n{english}").text == f"Two Scientists\n{ENGLISH}"
    assert normalise(f"师生的故事\n{chinese}").text == f"师生的故事\n{CHINESE}"


def test_every_kangxi_radical_and_compatibility_ideograph_becomes_a_unified_one():
    for code in [*range(0x2F00, 0x2FD6), *range(0xF900, 0xFA0E)]:
        assert unicodedata.name(normalise(chr(code)).text).startswith("CJK UNIFIED")


def test_words_point_into_the_text_as_given():
    text = "\u200bﬁne in\xadter-\nnational wasnt 自然语\n\u2f94"
    assert [word.text for word in segment(text)] == [
        "ﬁne",
        "in\xadter-\nnational",
        "wasnt",
        "自然语\n\u2f94",
    ]


@given(awkward_text, st.data())
def test_offsets_keep_their_order_and_stay_inside_the_source(text, data):
    clean = normalise(text)
    spans = [clean.source_offsets(i, i + 1) for i in range(len(clean.text))]
    assert spans == sorted(spans) and all(0 <= a < b <= len(text) for a, b in spans)
    if spans:
        first = data.draw(st.integers(0, len(spans) - 1))
        last = data.draw(st.integers(first, len(spans) - 1))
        assert clean.source_offsets(first, last + 1) == (spans[first][0], spans[last][1])


@given(st.lists(st.sampled_from(["fi", "ﬁ", "大", "\u2f24", "\u200b", "\xad", " ", "e\u0301"])))
def test_each_character_is_traced_to_the_one_that_it_came_from(pieces):
    clean = normalise(text := "".join(pieces))
    for i, character in enumerate(clean.text):
        start, end = clean.source_offsets(i, i + 1)
        assert character in unicodedata.normalize("NFKC", text[start:end])
        assert "\u200b" not in text[start:end]


@given(awkward_text)
def test_normalising_twice_changes_nothing_more(text):
    once = normalise(text).text
    assert normalise(once).text == once


def test_sentences_end_at_stops_and_at_real_line_ends():
    text = "A ﬁne headline\nDr. Wu came from inter-\nnational waters. 他来了。“好！”"
    assert [sentence.text for sentence in sentence_spans(text)] == [
        "A ﬁne headline",
        "Dr. Wu came from inter-\nnational waters.",
        "他来了。",
        "“好！”",
    ]
