"""A table as people really save it reads the same as a clean one, or the error names the cause."""

import bz2
import csv
import gzip
import io
import json
import lzma

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nlpdemo import limits
from nlpdemo.errors import InputError
from nlpdemo.text.tables import read_table

ROWS = [
    ("房间很干净", "1"),
    ('He said "no", twice;\tand left\nfor good', "0"),
    ("NA", "1"),
    ("007", "0"),
    ("=1+1", "1"),
    ("null", "0"),
]
TEXTS, LABELS = map(list, zip(*ROWS, strict=True))


def delimited(rows, delimiter=",", end="\n"):
    csv.writer(text := io.StringIO(), delimiter=delimiter, lineterminator=end).writerows(rows)
    return text.getvalue()


def workbook(*sheets):
    book = openpyxl.Workbook()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(content := io.BytesIO())
    return content.getvalue()


@pytest.fixture
def read(tmp_path):
    def save_and_read(content, name="rows.csv", **options):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_table(tmp_path / name, **options)

    return save_and_read


CLEAN = [("text", "label"), *ROWS]
SAVED = {
    "clean.csv": delimited(CLEAN),
    "bom.csv": delimited(CLEAN, end="\r\n").encode("utf-8-sig"),
    "gbk.csv": delimited([("评论", "标签"), *ROWS]).encode("gbk"),
    "unicode.txt": delimited(CLEAN, "\t", "\r\n").encode("utf-16"),
    "semicolons.CSV": delimited(CLEAN, ";"),
    "declared.csv": "sep=|\n" + delimited(CLEAN, "|"),
    "titled.csv": "Review,\nHotel survey, 2024\n\n" + delimited([*CLEAN, ("", ""), ()]),
    "reordered.tsv": delimited([("", " Label ", "SENTENCE"), *((7, b, a) for a, b in ROWS)], "\t"),
    "two-files-joined.csv": delimited([*CLEAN[:3], ("\ufefftext", "label"), *CLEAN[3:]]),
    "total.csv": delimited([*CLEAN, ("Total", "3")]),
    "floats.csv": delimited([CLEAN[0], *((a, f"{b}.0") for a, b in ROWS)]),
    "no-header.tsv": delimited(ROWS, "\t"),
    "other-names.csv": delimited([("stars", "what they wrote"), *((b, a) for a, b in ROWS)]),
    "with-category.csv": delimited(
        [("category", "label", "review"), *(("x", b, a) for a, b in ROWS)]
    ),
    "rows.jsonl": "\n\n".join(json.dumps({"label": int(b), "文本": a}) for a, b in ROWS),
    "rows.csv.gz": gzip.compress(delimited(CLEAN).encode()),
    "rows.xlsx": workbook(
        [["Read me first"]],
        [["Survey"], [], [None, "类别", "Text"], *([None, int(b), a] for a, b in ROWS)],
    ),
}


@pytest.mark.parametrize("name", SAVED)
def test_each_way_of_saving_gives_the_same_table(read, name):
    table = read(SAVED[name], name)
    assert (table.texts, table.labels, table.skipped) == (TEXTS, LABELS, [])


cells = st.lists(st.sampled_from([*' ,;\t\n"=\\', "text", "label", "好吃，", "👍", "1"])).map(
    "".join
)


@given(
    texts=st.lists(cells.map(lambda x: f"a{x}z"), min_size=1, max_size=5), by=st.sampled_from(",;")
)
def test_any_text_survives(tmp_path_factory, texts, by):
    path = tmp_path_factory.getbasetemp() / "any.csv"
    path.write_text(delimited([("text", "label"), *((t, "x") for t in texts)], by), "utf-8")
    assert read_table(path).texts == texts


def test_utf8_is_not_taken_for_gbk_because_of_an_emoji(read):
    assert read("text,label\naz,1\naz,1\naz,1\na text👍z,0").texts[-1] == "a text👍z"


@pytest.mark.parametrize("encoding", ["gbk", "cp1252"])
def test_damaged_utf8_is_refused_and_not_read_as_another_encoding(read, encoding):
    text = {"gbk": "房间很干净，我很满意", "cp1252": "it’s a “fine” café"}[encoding]
    assert read(f"text,label\n{text},1".encode(encoding)).texts == [text]
    with pytest.raises(InputError, match="not a text file"):
        read(("text,label\n" + "房间很干净，我很满意,1\n" * 20).encode()[:-5])


def test_a_tsv_without_quoting_keeps_its_quotation_marks(read):
    texts = ['"Unclosed, he said', "plain", 'it ends in one"', '"Best" ever']
    for count in (3, 4):
        content = "text\tlabel\n" + "".join(f"{text}\t1\n" for text in texts[:count])
        assert read(content, "rows.tsv").texts == texts[:count]


@pytest.mark.parametrize("name", ["lines.txt", "lines.csv"])
@pytest.mark.parametrize("header", ["", "text\n"])
def test_one_column_of_sentences_keeps_its_commas(read, name, header):
    lines = ["Good, really good", "好吃，不贵", "label", '"Fine," she said, twice']
    assert read(header + "\n".join(lines), name, labelled=False).texts == lines


def test_a_label_that_is_also_a_columns_name_is_no_header(read):
    table = read("".join(f"line {i},{['comment', 'question'][i % 2]}\n" for i in range(6)))
    assert (table.texts[0], table.labels[0]) == ("line 0", "comment")


def test_rows_without_a_text_or_a_label_are_counted(read):
    table = read("text,label\ngood,Positive\n,positive\n\nfine,#N/A\nnice,positive \nok,positive")
    assert (table.labels, table.skipped) == (["positive"] * 3, [3, 5])


AMBIGUOUS = "question,answer,x,y\n" + "".join(f"q{i},a{i},{i % 2},{i % 3}\n" for i in range(9))


def test_columns_can_be_chosen_by_name_or_number(read):
    table = read(AMBIGUOUS, text_column="Answer", label_column=4)
    assert (table.texts[:2], table.labels[:4]) == (["a0", "a1"], list("0120"))


@pytest.mark.parametrize(
    ("content", "name", "cause"),
    [
        (AMBIGUOUS, "a.csv", "holds the texts.*question, answer, x, y"),
        (AMBIGUOUS.replace("answer", "text"), "a.csv", "holds the labels"),
        (
            AMBIGUOUS.replace("question", "title").replace("x,", "label,"),
            "a.csv",
            "holds the texts",
        ),
        ("类别,评论,情感\n书,好,1", "a.csv", "holds the labels"),
        ("text,review,label\na,b,1", "a.csv", "holds the texts"),
        ("label,text\n1,good, really\n", "a.csv", "line 2.*quotes"),
        ('text,label\nok,1\n"never closed,1\nok,0', "a.csv", "line 3.*quotation mark"),
        ("text\nonly\ntexts", "a.csv", "only one column"),
        ("text,label\n", "a.csv", "no rows"),
        ("", "a.csv", "no rows"),
        ('{"text": "a", "label": 1}\n[1]', "a.jsonl", "line 2"),
        (workbook(CLEAN, CLEAN), "a.xlsx", "several sheets"),
        ("text,label", "a.xlsx", "not an Excel workbook"),
        (workbook(CLEAN), "a.csv", "not a text file"),
        ("%PDF", "a.pdf", "Save it as"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_what_cannot_be_read_names_the_cause(read, content, name, cause):
    with pytest.raises(InputError, match=cause):
        read(content, name)


@pytest.mark.parametrize("suffix", [".gz", ".xz", ".bz2"])
def test_a_damaged_archive_is_named(read, suffix):
    whole = {".gz": gzip, ".xz": lzma, ".bz2": bz2}[suffix].compress(b"text,label\n" * 50)
    for damaged in (whole[:-12], whole[:10] + b"\xff" * 20):
        with pytest.raises(InputError, match="could not be read"):
            read(damaged, f"rows.csv{suffix}")


@pytest.mark.parametrize(
    ("limit", "name", "cause"),
    [
        ("UPLOAD_BYTES", "clean.csv", "larger than the limit"),
        ("UNPACKED_BYTES", "rows.csv.gz", "unpacks to more"),
        ("UNPACKED_BYTES", "rows.xlsx", "unpacks to more"),
        ("TABLE_ROWS", "rows.jsonl", "limit of 5 rows"),
    ],
)
def test_an_upload_is_held_to_the_limits_and_a_scripts_file_is_not(
    read, monkeypatch, limit, name, cause
):
    monkeypatch.setattr(limits, limit, 5)
    assert read(SAVED[name], name).texts == TEXTS
    with pytest.raises(InputError, match=cause):
        read(SAVED[name], name, limited=True)
