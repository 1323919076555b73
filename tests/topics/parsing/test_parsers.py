"""The shipped parsers, through the public API."""

import conllu
import nltk
import numpy as np
import pytest
import torch
from hypothesis import given, settings
from transformers import AutoModel, AutoTokenizer

from nlpdemo import api
from nlpdemo.errors import InputError, ModelError
from nlpdemo.models import store
from nlpdemo.models.catalog import CATALOG, SHIPPED
from nlpdemo.models.folder import read_manifest
from nlpdemo.sequence import bmes
from nlpdemo.sequence.frozen_encoder import Loader
from nlpdemo.sequence.networks import BiLstm
from nlpdemo.topics.parsing.dependencies import steps
from nlpdemo.ui.core.strings import catalogue
from tests.strategies import awkward_text
from tests.topics.parsing.test_decoders import is_projective_tree


def arcs(text, model="bert"):
    return " ".join(f"{x.text}:{x.head}:{x.relation}" for x in api.parse(text, model).tokens)


@pytest.mark.parametrize("model", ["bert", "shift-reduce"])
def test_heads_are_counted_within_each_sentence(model):
    assert arcs("Dogs bark. She didn't see him.", model) == (
        "Dogs:2:nsubj bark:0:root .:2:punct She:4:nsubj did:4:aux n't:4:advmod see:0:root "
        "him:4:obj .:4:punct"
    )
    assert arcs("妹妹唱了一首歌。", model) == (
        "妹妹:2:nsubj 唱:0:root 了:2:aux 一:6:nummod 首:4:clf 歌:2:obj 。:2:punct"
    )


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("我看见那个人用望远镜", {"人": "NOUN"}),
        ("他正在吃饭", {"正在": "ADV"}),
        ("如果你们都同意，我也去。", {"如果": "SCONJ", "都": "ADV", "也": "ADV"}),
    ],
)
def test_everyday_chinese_is_tagged_as_a_teacher_would(text, wanted):
    assert wanted.items() <= {(x.text, x.tag) for x in api.parts_of_speech(text).tokens}


@pytest.mark.parametrize("language", ["en", "zh"])
@settings(max_examples=20)
@given(text=awkward_text)
def test_any_text_gets_trees_that_the_usual_libraries_read(language, text):
    parse = api.parse(text := f"a ( {text}", language=language)
    assert all(word.text == text[word.start : word.end] for word in parse.tokens)
    for ours, read in zip(parse.sentences, conllu.parse(parse.conllu), strict=True):
        assert is_projective_tree([word.head for word in ours])
        assert [(x.head, x.relation) for x in ours] == [(x["head"], x["deprel"]) for x in read]
        assert all((word.head == 0) == (word.relation == "root") for word in ours)
        assert all(sum(x.probability for x in word.likely_heads) < 1.001 for word in ours)
    result = api.constituents(text, language=language)
    for sentence, brackets in zip(result.sentences, result.trees, strict=True):
        tree = nltk.Tree.fromstring(brackets)
        assert [tag for _, tag in tree.pos()] == [word.tag for word in sentence.words]
        assert len(list(tree.subtrees())) == 1 + len(sentence.phrases) + len(sentence.words)


def test_conllu_gives_back_the_text():
    (read,) = conllu.parse(api.parse("It's  a well-known inter-\nnational prize.").conllu)
    assert read.metadata["text"] == "It's a well-known inter-national prize."
    assert [word["form"] for word in read if word["misc"]] == ["It", "well", "-", "prize"]


def test_a_phrase_structure_tree_in_each_language():
    assert api.constituents("The dog (a pug) chased a cat.").trees == [
        "(ROOT (S (NP (NP (DT The) (NN dog)) (PRN (-LRB- -LRB-) (NP (DT a) (NN pug)) "
        "(-RRB- -RRB-))) (VP (VBD chased) (NP (DT a) (NN cat))) (. .)))"
    ]
    (tree,) = map(nltk.Tree.fromstring, api.constituents("我们喜欢音乐，他们喜欢电影。").trees)
    assert [part.label() for part in tree] == ["S", "PU", "S", "PU"]


def test_a_sentence_that_never_ends_is_parsed_in_parts_and_whole():
    parse = api.parse(text := "the cat saw a dog and " * 50)
    assert [word.text for word in parse.tokens] == text.split()
    assert list(map(len, parse.sentences)) == [bmes.LONGEST_SENTENCE, 50]


def test_the_steps_lead_to_the_parsers_tree_and_their_reasons_add_up():
    parse = api.parse("She gave her brother a book.", "shift-reduce")
    *taken, end = steps(parse.tokens, "en")
    assert [end.arcs[i] for i in sorted(end.arcs)] == [(x.head, x.relation) for x in parse.tokens]
    for step in (step for step in taken if step.scores[1:]):
        assert sum(lead for _, lead in step.reasons) == step.scores[0][1] - step.scores[1][1]


def test_the_frozen_encoder_gives_the_states_of_transformers():
    text, entry = "The unkindest cut, of all", CATALOG["bert-en"]
    (ours,) = store.load(entry, Loader((4, 6, 8))).read([(text, bmes.units(text))])
    given = AutoTokenizer.from_pretrained(store.locate(entry))(text, return_tensors="pt")
    with torch.no_grad():
        layers = AutoModel.from_pretrained(store.locate(entry))(**given, output_hidden_states=True)
    theirs = torch.stack([layers.hidden_states[i][0] for i in (4, 6, 8)], dim=1).numpy()
    pieces = np.array(given.word_ids()) == 1  # "unkindest"
    assert pieces.sum() > 1 and ours[2] == pytest.approx(theirs[pieces].mean(0), abs=1e-3)
    assert ours[[0, -2, -1]] == pytest.approx(theirs[[0, -2, -1]], abs=1e-3)


def test_padding_does_not_reach_a_bilstm():
    torch.manual_seed(0)
    lstm, rows = BiLstm(8).eval(), torch.randn(2, 5, 8)
    together, alone = lstm(rows, torch.tensor([3, 5])), lstm(rows[:1, :3], torch.tensor([3]))
    assert torch.allclose(together[:1, :3], alone, atol=1e-6)


def test_a_model_in_the_wrong_place_is_an_error(monkeypatch):
    with pytest.raises(ModelError, match="not a dependency parser"):
        api.parse("It works.", SHIPPED / "constituents-en")
    with pytest.raises(InputError, match="only Chinese"):
        api.parts_of_speech("It works.", model="jieba")
    monkeypatch.setenv("NLPDEMO_MODEL_PARSER_BERT_EN", str(SHIPPED / "parser-shift-reduce-en"))
    with pytest.raises(ModelError, match="needs a neural one"):
        api.parse("It works.")


def test_a_tagger_that_the_operator_has_set_is_the_default(monkeypatch):
    assert api.parts_of_speech("It works.").model == CATALOG["parser-bert-en"].name
    monkeypatch.setenv("NLPDEMO_MODEL_POS_EN", str(SHIPPED / "pos-en"))
    assert api.parts_of_speech("It works.").model == "pos-en"


@pytest.mark.parametrize(
    ("language", "fine", "phrases"), [("en", "penn", "penn"), ("zh", "gsd", "sinica")]
)
def test_the_page_has_words_for_every_relation_and_tag(language, fine, phrases):
    parser, trees = (
        read_manifest(SHIPPED / f"{x}-{language}").config for x in ("parser-bert", "constituents")
    )
    keys = {f"relations.{name.partition(':')[0]}.meaning" for name in parser["pair_labels"]}
    tags = {
        tag.split("/", 1)[1] for tag in parser["tags"] if not tag.startswith(("PUNCT", "SYM", "X/"))
    }
    keys |= {f"tags.{fine}.{tag}" for tag in tags - {"VERB", "/"}}  # two slips in the treebank
    keys |= {f"tags.{phrases}.{tag}" for tag in set(trees["tags"]) - {"#", "Str"}}
    assert keys - catalogue().keys() == set()
