import nltk
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nlpdemo.data.sources import sample_text
from nlpdemo.errors import InputError
from nlpdemo.topics.parsing import cky
from nlpdemo.topics.parsing.pcfg import read_grammar

ENGLISH, CHINESE = (read_grammar(sample_text(f"pcfg-{x}")) for x in ("en", "zh"))


def parsed(sentence, grammar):
    return cky.parse(grammar.words_of(sentence), grammar).sentence


def nltks(grammar):
    def right(rule):
        return [*map(nltk.Nonterminal, rule.children)] or [rule.word]

    rules = [
        nltk.ProbabilisticProduction(nltk.Nonterminal(x.label), right(x), prob=x.probability)
        for x in grammar.rules
    ]
    return nltk.PCFG(nltk.Nonterminal(grammar.start), rules)


def test_both_readings_of_the_telescope_against_a_sum_by_hand():
    first, second = parsed("I saw the man with the telescope.", ENGLISH).trees
    shared = (0.3 / 3) * (0.6 / 3) * (0.5 * 0.6 / 6) ** 2 / 2  # I, saw, two noun phrases, with
    assert [first.probability, second.probability] == pytest.approx([0.3 * shared, 0.2 * shared])
    assert "(VP (VP (V saw)" in str(first) and "(NP (NP (Det the) (N man)) (PP" in str(second)


@pytest.mark.parametrize("sentence", ["咬死了猎人的狗", "咬死 了 猎人 的 狗。", "咬死了獵人的狗"])
def test_the_dog_is_bitten_or_bites(sentence):
    event, dog = parsed(sentence, CHINESE).trees
    assert (event.parts[0].label, dog.parts[0].label) == ("VP", "NP")
    assert ("獵人" in str(dog)) == ("獵" in sentence)


phrases = st.sampled_from(["with a dog", "in the park", "the saw", "saw", "we", "found a hat"])
chinese = st.sampled_from(["猎人 的", "狗", "咬死 了", "喜欢 狼 的", "老师"])


@given(
    st.tuples(st.just(ENGLISH), st.lists(phrases, max_size=3).map(lambda x: ["i saw a man", *x]))
    | st.tuples(st.just(CHINESE), st.lists(chinese, min_size=1, max_size=4))
)
def test_the_trees_and_their_probabilities_are_nltks(case):
    grammar, words = case[0], " ".join(case[1]).split()
    theirs = {
        tree.pformat(margin=10**6): tree.prob()
        for tree in nltk.InsideChartParser(nltks(grammar)).parse(words)
    }
    ours = parsed(" ".join(words), grammar)
    assert (ours.count, ours.total) == (
        len(theirs),
        pytest.approx(sum(theirs.values()), abs=0, rel=1e-9),
    )
    best = sorted(theirs.values(), reverse=True)[: cky.KEPT_TREES]
    assert [theirs[str(tree)] for tree in ours.trees] == pytest.approx(best, abs=0, rel=1e-9)
    assert [tree.probability for tree in ours.trees] == pytest.approx(best, abs=0, rel=1e-9)


def test_the_trees_of_a_most_ambiguous_grammar_are_counted_by_catalans_numbers():
    assert parsed("a " * 14, read_grammar("S -> S S | 'a'")).count == 742_900


def test_a_grammar_is_read_however_it_is_typed():
    typed = read_grammar("S→A B  # a comment\r\n\r\nA -> ‘x’ 【.25】｜“Don't”\r\nB->'ｙ'")
    assert typed == read_grammar("S -> A B [1]\nA -> 'x' [0.25] | \"don't\" [0.75]\nB -> 'y'")


@pytest.mark.parametrize(
    ("grammar", "cause"),
    [
        (" ", "is empty"),
        ("S -> 'a'\nS = 'b'", "Line 2 of the grammar is not a rule"),
        ("S -> 'a' S", "Line 1 of the grammar is not a rule"),
        ("S -> S S S", "more than two labels"),
        ("S -> 'a' | 'A'", "repeats a rule"),
        ("S -> a", "uses a, but has no rule"),
        ("S -> A | 'a'\nA -> S", "circle.*S → A"),
        ("S -> 'a' [0.5] | 'b' [0.6]", "add up to 1.1"),
        ("S -> 'a' [1] | 'b'", "leaves nothing"),
        ("S -> 'b'", "no word “a”"),
    ],
)
def test_a_fault_is_named(grammar, cause):
    with pytest.raises(InputError, match=cause):
        parsed("a", read_grammar(grammar))


def test_a_word_may_have_capitals_and_punctuation_may_be_chinese():
    grammar = read_grammar("S -> VP PU\nVP -> V N\nV -> '买'\nN -> 'T恤'\nPU -> '！'")
    assert str(*parsed("买T恤！", grammar).trees) == "(S (VP (V 买) (N T恤)) (PU ！))"


def test_an_unknown_chinese_word_is_named_whole():
    with pytest.raises(InputError, match="“兔子”"):
        parsed("咬死了兔子的狗", CHINESE)
