import pytest
from gradio_client import Client
from gradio_client.exceptions import AppError

from nlpdemo import api
from nlpdemo.models.catalog import SHIPPED


@pytest.fixture(scope="module")
def client(url):
    return Client(url, verbose=False, analytics_enabled=False)


def test_only_the_public_functions_are_listed(client):
    names = "tokenize tfidf similarity neighbors analogy sentiment entities generate next_tokens"
    names += " surprise fill_mask attention parts_of_speech senses disambiguate parse constituents"
    names += " translate bleu search answer summarize rouge chat"
    assert set(client.view_api(return_format="dict")["named_endpoints"]) == {
        f"/{n}" for n in names.split()
    }


def test_each_endpoint_answers_as_its_function_does(client):
    def call(name, *args, **kwargs):
        return client.predict(*args, **kwargs, api_name=f"/{name}")

    assert [t["id"] for t in call("tokenize", "猫", tokenizer="bpe")["tokens"]] == [163, 234, 104]
    assert call("tfidf", ["我喜欢北京", "我喜欢上海"])["similarity"][0][1] == pytest.approx(
        0.5031, abs=1e-4
    )
    assert call("similarity", "tea", "coffee") == api.similarity("tea", "coffee")
    assert len(call("neighbors", word="tea", top=3)["words"]) == 3
    assert call("analogy", "man", "king", "woman")["words"][0]["word"] == "queen"
    assert call("sentiment", "i love it", model="lstm")["positive"] == pytest.approx(
        api.sentiment("i love it", "lstm").positive
    )
    assert call("entities", "She lives in Oslo.")["entities"][0]["text"] == "Oslo"
    translated = call("translate", "我喜欢茶。你呢？", model="attention")
    assert translated["text"] == api.translate("我喜欢茶。你呢？", "attention").text
    assert sum(translated["alignment"][0]) == pytest.approx(1, abs=1e-4)
    assert call("translate", "I like tea.", model="gru")["alignment"] is None
    assert call("search", "天气", ["a cat", "今天天气很好"])["hits"][0]["index"] == 1
    assert call("answer", "Where does she live?", "She lives in Oslo.")["text"] == "Oslo"
    assert call("summarize", "猫睡了。狗醒了。", "textrank", 1)["text"] == "猫睡了。"
    assert call("rouge", "a b", "a c")["rouge1"]["matches"] == 1
    assert call("bleu", ["a b c d"], [["a b c d"], ["a"]])["score"] == pytest.approx(100)
    assert (
        call("generate", "Once", max_new_tokens=5, seed=3)["text"]
        == api.generate("Once", max_new_tokens=5, seed=3).text
    )
    reply = call("chat", "Who runs it?", ["Ann runs it."], seed=3, max_new_tokens=2)
    assert reply["sources"] == [0] and "Ann runs it." in reply["prompt"]
    assert call("next_tokens", "The library opens at")["candidates"][0]["text"] == " the"
    assert (
        call("surprise", "房间很干净", "ngram")["perplexity"]
        == api.surprise("房间很干净", "ngram").perplexity
    )
    assert call("fill_mask", "中国的首都是[MASK]京。")["candidates"][0]["text"] == "北"
    assert call("entities", "She lives in Oslo.", "crf")["entities"][0]["label"] == "LOC"
    assert [t["tag"] for t in call("parts_of_speech", "She sang")["tokens"]] == ["PRON", "VERB"]
    assert call("parse", "She sang", "shift-reduce")["conllu"] == api.parse("She sang").conllu
    assert call("constituents", "She sang")["trees"] == api.constituents("She sang").trees
    assert len(call("tokenize", "我爱北京", "neural")["tokens"]) == 3
    assert call("senses", "dog")["senses"][0]["keys"][0] == "dog%1:05:00::"
    chosen = call("disambiguate", "I put money in the bank.", "bank", "lesk")["senses"][0]
    assert chosen["overlaps"][0]["in_text"]["text"] == "money"
    found = call("attention", "小猫喝奶")
    assert (
        sum(found["weights"][11][11][5]) == pytest.approx(1, abs=1e-4) and len(found["tokens"]) == 6
    )


def test_a_large_matrix_is_sent_sparse(client):
    result = client.predict([f"w{i}" for i in range(2000)], api_name="/tfidf")
    assert (len(result["matrix"]["data"]), result["similarity"]) == (2000, None)


@pytest.mark.parametrize(
    "model", [str(SHIPPED / "sentiment-lstm-en"), "someone/model"], ids=["path", "id"]
)
def test_a_visitor_cannot_name_a_path_or_a_hub_id(client, model):
    with pytest.raises(AppError, match="must be one of: lstm, bert"):
        client.predict("good", model=model, api_name="/sentiment")


def test_bad_input_is_explained(client):
    with pytest.raises(AppError, match="the limit is 10,000"):
        client.predict("a" * 10_001, api_name="/entities")
