import json

from nlpdemo.data import classroom
from tests.hub.server import Repository


def test_only_data_that_can_be_had_is_offered(tmp_path, monkeypatch):
    assert (
        "chnsenticorp-hotel" in classroom.offered() and "thucnews-titles" not in classroom.offered()
    )
    (tmp_path / "thucnews-titles").mkdir()
    monkeypatch.setenv("NLPDEMO_DATA_DIR", str(tmp_path))
    assert classroom.offered() == [*classroom.SAMPLES, "thucnews-titles"]


def test_a_set_is_fetched_once_and_its_nested_phrases_are_left_out(hub, monkeypatch):
    sentences = ["a b c d e f g", "a b c d e", "c d", "h i j k l"]
    rows = "\n".join(json.dumps({"sentence": text, "label": "positive"}) for text in sentences)
    hub.repositories["dataset", "stanfordnlp/sst2"] = Repository(
        files={"train.jsonl": rows.encode()}
    )
    for _ in ("fetched", "after a restart"):
        monkeypatch.setattr(classroom, "_tables", {})
        hub.requests.clear()
        assert classroom.table("sst2").texts == ["a b c d e f g", "h i j k l"]
    assert hub.requests == []
