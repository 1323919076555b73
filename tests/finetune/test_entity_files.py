"""Files of named entities, as corpora and annotation tools write them."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from finetune.common import data
from nlpdemo.data import tag_schemes
from nlpdemo.data.annotations import read_annotations
from nlpdemo.data.conll import from_columns, read_conll
from nlpdemo.data.examples import Sentence
from nlpdemo.data.selection import Selection
from nlpdemo.errors import InputError
from nlpdemo.sequence.bio import chunks

WORDS = ("Ida", "May", "Berg", "saw", "Oslo", "Rome")
BIO = ("B-PER", "I-PER", "I-PER", "O", "B-LOC", "B-LOC")


@pytest.fixture
def conll(tmp_path):
    def save_and_read(text):
        (tmp_path / "a.conll").write_text(text, "utf-8")
        return read_conll(tmp_path / "a.conll")

    return save_and_read


@pytest.fixture
def annotated(tmp_path):
    def save_and_read(*records, **columns):
        (tmp_path / "a.jsonl").write_text("\n".join(map(json.dumps, records)))
        return read_annotations(tmp_path / "a.jsonl", Selection(**columns))

    return save_and_read


def entities(sentence, language="en"):
    text, _ = sentence.as_typed(language)
    return [(text[start:end], label) for label, start, end in sentence.spans(language)]


@pytest.mark.parametrize(
    "tags",
    [
        "B-PER I-PER E-PER O S-LOC S-LOC",
        "B-PER M-PER E-PER O S-LOC S-LOC",
        "B-PER I-PER L-PER O U-LOC U-LOC",
        "B_PER M_PER E_PER O W_LOC W_LOC",
        "PER-B PER-I PER-I O LOC-B LOC-B",
        "b-PER i-PER i-PER o b-LOC b-LOC",
        "I-PER I-PER E-PER O E-LOC E-LOC",
    ],
)
def test_each_scheme_becomes_bio(conll, tags):
    lines = "".join(f"{word} {tag}\n" for word, tag in zip(WORDS, tags.split(), strict=True))
    (sentence,) = conll(lines)
    assert (sentence.words, chunks(sentence.tags)) == (WORDS, chunks(BIO))
    assert from_columns([(list(WORDS), tags.split())], "hub") == [sentence]


def test_tags_with_no_place_or_no_label(conll):
    (sentence,) = conll("Ida PERSON\nBerg PERSON\nsaw O\nOslo CITY")
    assert entities(sentence) == [("Ida Berg", "PERSON"), ("Oslo", "CITY")]
    assert entities(conll("hay B\nfever I\nagain O")[0]) == [("hay fever", "ENTITY")]
    for not_entities in ("南 B\n京 E\n好 S", "Ida NNP\nsaw VBD"):
        with pytest.raises(InputError, match="line 1"):
            conll(not_entities)


@given(
    st.lists(st.tuples(st.sampled_from(["PER", "LOC", ""]), st.integers(1, 4)), min_size=1),
    st.sampled_from(["BIES", "BMES", "BILU", "BMEW", "BIIB"]),
)
def test_any_entities_survive_any_scheme(runs, letters):
    first, middle, last, single = letters
    tags, expected = [], []
    for label, length in runs:
        expected += [(label, len(tags), len(tags) + length)] if label else []
        places = single if length == 1 else first + middle * (length - 2) + last
        tags += [f"{place}-{label}" if label else "O" for place in places]
    assert chunks(tag_schemes.to_bio(tags, tag_schemes.spelling_of(tags))) == expected


def test_comments_are_left_out_and_a_word_may_be_a_hash_or_a_space(conll):
    text = "# sent_id = 1\n# text = #1 in O\n# O\n1 O\n\n# from the news\n#oslo B-LOC\n\u3000\tO"
    assert conll(text) == [
        Sentence(("#", "1"), ("O", "O")),
        Sentence(("#oslo", " "), ("B-LOC", "O")),
    ]


def test_a_header_and_columns_after_the_tags(conll):
    expected = [Sentence(("Oslo", "wins"), ("B-LOC", "O"))]
    assert conll("word\ttag\nOslo\tB-LOC\nwins\tO") == expected
    assert conll("1\tOslo\tB-LOC\t-\tann1\n2\twins\tO\t-\t-") == expected
    with pytest.raises(InputError, match="line 3"):  # the chunk tags do not stand in for these
        conll("Oslo B-NP B-LOC\nwins B-VP O\nagain B-ADVP 0")


def test_position_digits_are_not_text(conll):
    (sentence,) = conll("李0\tB-PER\n华1\tI-PER\n20\tO\n01\tO\n岁0\tO\n。0\tO")
    assert sentence.as_typed("zh")[0] == "李华20岁。"
    assert conll("A4 O\nB52 B-MISC\nG7 B-ORG")[0].words == ("A4", "B52", "G7")


TEXT = "Ida Berg's off to Oslo."
PAIRS = [(0, 8, "PER"), (18, 22, "LOC")]


@pytest.mark.parametrize(
    "record",
    [
        {"text": TEXT, "label": PAIRS},
        {"data": TEXT, "labels": PAIRS[::-1]},
        {"text": TEXT, "label": [(0, 8, "PER"), (17, 22, "LOC")]},
        {
            "text": TEXT,
            "entities": [{"label": x, "start_offset": a, "end_offset": b} for a, b, x in PAIRS],
            "relations": [],
        },
        {"text": TEXT, "spans": [{"start": a, "end": b, "label": x} for a, b, x in PAIRS]},
        [{"text": TEXT, "label": [{"start": a, "end": b, "labels": [x]} for a, b, x in PAIRS]}],
        [[TEXT, {"entities": PAIRS}]],
        {"text": TEXT, "label": {x: {TEXT[a:b]: [[a, b - 1]]} for a, b, x in PAIRS}},
    ],
)
def test_each_tools_spans(annotated, record):
    (sentence,), skipped = annotated(record)
    assert (sentence.as_typed("en")[0], skipped) == (TEXT, [])
    assert entities(sentence) == [("Ida Berg", "PER"), ("Oslo", "LOC")]


def test_chinese_spans_keep_their_spaces_and_may_cut_a_word(annotated):
    text = "Ida Berg在南京用iPhone15"
    (sentence,), _ = annotated(
        {"text": text, "label": [[0, 8, "PER"], [9, 11, "LOC"], [12, 18, "P"]]}
    )
    assert sentence.as_typed("zh")[0] == text
    assert entities(sentence, "zh") == [("Ida Berg", "PER"), ("南京", "LOC"), ("iPhone", "P")]


def test_lists_of_words_under_any_names(annotated):
    assert annotated({"tokens": WORDS, "ner_tags": BIO})[0] == [Sentence(WORDS, BIO)]
    assert annotated({"text": " ".join(WORDS), "tokens": WORDS, "tags": BIO})[0] == [
        Sentence(WORDS, BIO)
    ]
    assert annotated({"w": WORDS, "t": BIO}, text="w", label="t")[0] == [Sentence(WORDS, BIO)]


def test_a_long_text_is_cut_into_sentences_and_keeps_every_entity(annotated):
    spans = [(a + i * 24, b + i * 24, x) for i in range(50) for a, b, x in PAIRS]
    sentences, _ = annotated({"text": f"{TEXT} " * 50, "label": spans})
    assert [entities(x) for x in sentences] == [[("Ida Berg", "PER"), ("Oslo", "LOC")]] * 50


def test_a_record_that_cannot_be_used_is_listed_or_named(annotated, tmp_path, capsys):
    good = [{"text": f"Room {i} is free", "label": []} for i in range(9)]
    shifted = {"text": TEXT, "label": [[1, 9, "PER"]]}
    nested = {"text": TEXT, "label": [[0, 8, "PER"], [4, 8, "LOC"]]}
    annotated(*good, nested, {"text": " ", "label": []}, {"text": TEXT}, shifted)
    (splits,) = data.sentences([str(tmp_path / "a.jsonl")])
    assert len(splits.train + splits.validation + splits.test) == 9
    assert capsys.readouterr().out.splitlines() == [
        "a.jsonl: skipped. Entities that overlap, which BIO tags cannot hold: line 10.",
        "a.jsonl: skipped. No text: line 11.",
        "a.jsonl: skipped. No label: line 12.",
        "a.jsonl: skipped. An entity begins or ends in the middle of a word, so its offsets do not "
        "fit the text: line 13.",
    ]
    for label in ([[0, 99, "PER"]], ["positive"], [[0.5, 3, "PER"]]):
        with pytest.raises(InputError, match="record 2: expected a text"):
            annotated(good[0], {"text": TEXT, "label": label})
