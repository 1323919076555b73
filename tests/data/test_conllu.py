import pytest

from nlpdemo.data.conllu import read_conllu
from nlpdemo.errors import InputError

TREE = """\
# text = I don't.
1 I I PRON PRP _ 2 nsubj _ _
2-3 don't _ _ _ _ _ _ _ SpaceAfter=No
2 do do VERB VBP _ 0 root _ _
3 n't not PART RB _ 2 advmod _ _
3.1 know know VERB VB _ _ _ _ _
4 . . PUNCT . _ _ _ _ _
"""


def test_a_sentence_keeps_its_heads_and_relations(tmp_path):
    (file := tmp_path / "a.conllu").write_text(TREE.replace(" ", "\t"))
    (sentence,) = read_conllu(file)
    assert sentence.as_typed("en")[0] == "I don't."
    assert sentence.heads == (2, 0, 2, None)
    assert sentence.relations == ("nsubj", "root", "advmod", "_")


def test_a_line_without_its_word_is_named(tmp_path):
    (file := tmp_path / "a.conllu").write_text(TREE.replace("1 I I", "1  I").replace(" ", "\t"))
    with pytest.raises(InputError, match="line 2"):
        read_conllu(file)
