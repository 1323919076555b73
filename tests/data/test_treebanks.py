import nltk
import pytest

from nlpdemo.data.segmented import read_segmented
from nlpdemo.data.trees import from_brackets, read_trees
from nlpdemo.errors import InputError

PENN = """( (S (NP-SBJ-1 (NNP Ann) )
    (VP (VBD did) (RB n't)
      (VP (VB try) (S (NP-SBJ (-NONE- *-1) ) (VP (TO to) (VP (VB pay)
        (NP ($ $) (CD 1\\/2) (-NONE- *U*) ))))))
    (PRN (-LRB- -LRB-) (`` ``) (NP=2 (NN sic)) ('' '') (-RRB- -RRB-)) (. .) ))
"""


def saved(tmp_path, text, encoding="utf-8"):
    (file := tmp_path / "rows.txt").write_bytes(text.replace("\n", "\r\n").encode(encoding))
    return file


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_tree_on_several_lines_loses_its_traces_and_function_tags(tmp_path, encoding):
    row, again = read_trees(saved(tmp_path, f"{PENN}\n{PENN}", encoding))
    assert row == again and row.as_written("en")[0] == 'Ann didn\'t try to pay $1/2 ("sic").'
    assert [label for label, *_ in row.phrases] == "S NP VP VP S VP VP NP PRN NP".split()
    assert row.phrases[4:6] == (("S", 4, 8), ("VP", 4, 8))


def test_a_trees_words_and_phrases_are_nltks():
    text = "(ROOT (S (NP (Nhaa 我)) (VC2[+NEG] 不爱) (NP (Nab 猫))) (PERIODCATEGORY 。))"
    row, tree = from_brackets(text), nltk.Tree.fromstring(text)
    theirs = [(x.label(), x.leaves()) for x in tree[0].subtrees(lambda x: x.height() > 2)]
    assert [(label, list(row.words[a:b])) for label, a, b in row.phrases] == theirs
    assert row.tags == ("Nh", "VC", "Na", "PU") and row.as_written("zh")[0] == "我不爱猫。"


@pytest.mark.parametrize(
    "fault", ["(S (NP it) works)", "(S (NN a)", "(S (NN a)))", "It works.", "(S ())"]
)
def test_a_faulty_tree_is_named_by_its_line(tmp_path, fault):
    with pytest.raises(InputError, match="line 3"):
        read_trees(saved(tmp_path, f"(S (NN a))\n\n{fault}\n"))


@pytest.mark.parametrize("encoding", ["utf-8", "gbk"])
def test_segmented_text_is_cut_into_sentences_whatever_its_spaces(tmp_path, encoding):
    rows = read_segmented(
        saved(tmp_path, "他  说 ： “ 走 吧 ！ ”\u3000我\t没 走 。 \n\n新华社 发\n", encoding)
    )
    assert [row.text for row in rows] == ["他 说 ： “ 走 吧 ！ ”", "我 没 走 。", "新华社 发"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [("我今天没有去学校上课。", "not look segmented"), ("我/r 走/v 。/w", "carry tags")],
)
def test_text_that_is_not_plain_words_is_refused(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        read_segmented(saved(tmp_path, text))
