"""A table as people really save it reads the same as a clean one, or the error names the cause."""

import bz2
import csv
import gzip
import io
import json
import lzma

import openpyxl
import pandas
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nlpdemo import api, limits
from nlpdemo.data.files import File
from nlpdemo.data.tables.skips import describe
from nlpdemo.data.tables.table import read_file, read_table
from nlpdemo.errors import InputError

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
    "array.json": json.dumps([{"text": a, "label": b} for a, b in ROWS], indent=1),
    "one-line.json": json.dumps([{"text": a, "label": [b]} for a, b in ROWS]),
    "pairs.json": json.dumps(ROWS),
    "wrapped.json": json.dumps({"version": 1, "data": [{"text": a, "label": b} for a, b in ROWS]}),
    "lists.json": json.dumps({"text": TEXTS, "label": LABELS}),
    "by-id.json": json.dumps({f"r{i}": {"text": a, "label": b} for i, (a, b) in enumerate(ROWS)}),
    **{
        f"pandas-{layout}.json": pandas.DataFrame(ROWS, columns=CLEAN[0]).to_json(orient=layout)
        for layout in ("columns", "index", "split", "table")
    },
    "pandas-unnamed.csv": pandas.DataFrame(ROWS).to_csv(),
    "pandas-lists.csv": delimited([CLEAN[0], *((a, [b]) for a, b in ROWS)]),
    "prefixed.csv": delimited([CLEAN[0], *((a, f"__label__{b}") for a, b in ROWS)]),
    "constant-column.tsv": delimited([(*row, "x") for row in ROWS], "\t"),
    "bars.txt": delimited(CLEAN, "|"),
    "rows.csv.gz": gzip.compress(delimited(CLEAN).encode()),
    "rows.xlsx": workbook(
        [["Read me first"]],
        [["Survey"], [], [None, "类别", "Text"], *([None, int(b), a] for a, b in ROWS)],
    ),
}


SKIPPED = {
    "declared.csv": {1: "delimiter"},
    "titled.csv": {1: "title", 2: "title"},
    "two-files-joined.csv": {5: "repeated_header"},
    "total.csv": {9: "total"},
    "rows.xlsx": {1: "title"},
}


@pytest.mark.parametrize("name", SAVED)
def test_each_way_of_saving_gives_the_same_table(read, name):
    table = read(SAVED[name], name)
    assert (table.texts, table.labels) == (TEXTS, LABELS)
    assert dict(zip(table.skipped, table.reasons, strict=True)) == SKIPPED.get(name, {})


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


ENGLISH = [f"The bus on route {i} came on time and the driver was kind" for i in range(300)]
TRADITIONAL = ["這家店的東西很好吃", "服務態度差，不會再來", "房間乾淨又舒適", "電池不耐用"]


@pytest.mark.parametrize(
    "rare", ["It wasn’t late", "A naïve plan", "Two cafés", "so—so", "£9 each"]
)
@pytest.mark.parametrize("rows", [3, 41, 57, 300])
def test_one_rare_character_anywhere_tells_windows_1252(read, rare, rows):
    texts = [*ENGLISH[: rows // 3], rare, *ENGLISH[rows // 3 : rows]]
    content = delimited([("text", "label"), *((text, "ok") for text in texts)], end="\r\n")
    assert read(content.encode("cp1252")).texts == texts


@pytest.mark.parametrize(
    ("encoding", "header", "texts"),
    [
        ("big5", ["text", "label"], TRADITIONAL),
        ("big5", ["評論", "標籤"], TRADITIONAL * 50),
        ("gbk", ["評論", "標籤"], TRADITIONAL),
        ("gbk", ["评论", "标签"], ENGLISH[:3]),
        ("gbk", ["评论", "标签"], ENGLISH),
        ("gbk", ["text", "label"], [*ENGLISH, *["房间很干净，我很满意"] * 3]),
        ("utf-8", ["text", "label"], ["It says charset=gbk at the top", "café"]),
    ],
)
def test_chinese_encodings_are_told_apart(read, encoding, header, texts):
    table = read(delimited([header, *((text, "1") for text in texts)]).encode(encoding))
    assert (table.columns, table.texts) == (header, texts)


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
    assert table.reasons == ["no_text", "no_label"]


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
        ("id,text,label\n1,,good\n2,,bad", "a.csv", "no rows with a text"),
        ("text,label\n", "a.csv", "no rows"),
        ("", "a.csv", "no rows"),
        ('{"text": "a", "label": 1}\n[1]', "a.jsonl", "line 2"),
        ('[\n{"text": "a", "label": 1}\n{"text": "b"}]', "a.json", "line 3.*not valid JSON"),
        (",label\n0,good\n1,bad\n2,good\n3,bad", "a.csv", "No column of texts"),
        ("text,label\n101,good\n102,bad\n103,good", "a.csv", "No column of texts"),
        ("id,label\nR-01,good\nR-02,bad\nR-03,good", "a.csv", "No column of texts"),
        ("2024-01-05 09:30\tgood\n2024-01-06 10:00\tgood", "a.tsv", "No column of texts"),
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
        ("TABLE_CELLS", "clean.csv", "or of 5 cells"),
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


def skips(table):
    return dict(zip(table.skipped, table.reasons, strict=True))


SAID = [
    ("The soup was cold and came late", "bad"),
    ("Friendly staff and a quiet room", "good"),
    ("I waited an hour for a table", "bad"),
    ("The best bread in the whole town", "good"),
    ("Nobody answered the phone all day", "bad"),
    ("We will come back next summer", "good"),
]
SENTENCES, VERDICTS = map(list, zip(*SAID, strict=True))


@pytest.mark.parametrize(
    ("last", "reasons"),
    [
        (("Total", "Clean pumps", "good"), []),
        (("合计", "这家店叫合计", "good"), []),
        (("Shop", "Total", "good"), []),
        (("Total", "5 stars for the coffee", "1"), []),
        (("Total", "6", ""), ["total"]),
        (("", "Grand total:", "6 rows"), ["total"]),
        (("合计", "6", "50%"), ["total"]),
    ],
)
def test_a_last_row_is_one_of_totals_only_if_the_rest_of_it_is_figures(read, last, reasons):
    table = read(delimited([("shop", "text", "label"), *(("Shop", *row) for row in SAID), last]))
    assert (table.texts, table.reasons) == (SENTENCES + ([] if reasons else [last[1]]), reasons)


@pytest.mark.parametrize(
    "first",
    [
        ("It rained on both of our days there", "mixed"),
        ("Awful!", "furious"),
        ("周五下午开始下大雨，没法出门", "天气"),
        ("Title", "good"),
        ("The manager never came to see us", "comment"),
    ],
)
def test_a_first_row_with_a_label_of_its_own_is_data(read, first):
    table = read(delimited([first, *SAID], "\t"), "rows.tsv")
    assert (table.texts, table.skipped) == ([first[0], *SENTENCES], [])


@pytest.mark.parametrize(
    "header",
    [
        ("v1", "v2"),
        ("Your comments", "Would you come back?"),
        ("What did you think of your stay with us?", "Would you recommend us?"),
        ("review_text", "overall"),
        ("用户评论", "是否满意"),
    ],
)
def test_a_header_needs_no_known_names(read, header):
    table = read(delimited([header, *SAID]))
    assert (table.texts, table.columns, table.reading.header) == (SENTENCES, list(header), 1)


def test_a_single_columns_own_name_is_listed_and_a_line_of_prose_is_never_a_header(read):
    table = read("\n".join(["Passage", *SENTENCES]), labelled=False)
    assert (table.texts, skips(table)) == (SENTENCES, {1: "guessed_header"})
    lines = ["Passage", "Title, label", *SENTENCES]
    assert read("\n".join(lines), "a.txt", labelled=False).texts == lines


def test_the_text_total_with_an_ordinary_label_is_data(read):
    assert read("text,label\nfine,1\nawful,0\nTotal,1").texts == ["fine", "awful", "Total"]


def test_a_row_that_may_be_either_is_listed_and_the_user_can_say_which(read):
    content = delimited([("Opinion", "mood"), *SAID])
    assert skips(read(content)) == {1: "guessed_header"}
    assert (read(content, header=True).texts, read(content, header=True).skipped) == (SENTENCES, [])
    assert read(content, header=False).texts == ["Opinion", *SENTENCES]
    assert read(delimited(SAID), header=True).columns == list(SAID[0])


def test_a_title_that_has_a_columns_name_in_it_is_not_the_header(read):
    content = delimited([("Review", "March"), ("Review", "Mood", "Room"), *((*x, 1) for x in SAID)])
    table = read(content, text_column="Review", label_column="Mood")
    assert (table.texts, skips(table)) == (SENTENCES, {1: "title"})


@pytest.mark.parametrize("word", ["Title", "Review", "text", "标题", "Total", "Comment"])
@pytest.mark.parametrize("name", ["lines.txt", "lines.csv"])
@pytest.mark.parametrize("at", [1, 2, 6])
def test_a_line_that_is_only_a_columns_name_is_a_text(read, word, name, at):
    lines = [*SENTENCES[:at], word, *SENTENCES[at:]]
    assert read("\n".join(lines), name, labelled=False).texts == lines


@pytest.mark.parametrize(
    ("header", "key"),
    [
        (("doc_id", "document"), "D{}"),
        (("No.", "Passage"), "{}"),
        (("file", "what it says"), "{}.txt"),
        (("编号", "段落"), "{}"),
        (("day", "entry"), "2024-03-0{}"),
        (("author", "essay"), "Ann Lee"),
        (("author", "essay"), "Ann {} Lee"),
    ],
)
def test_a_header_is_not_one_of_the_documents(read, header, key):
    rows = [(key.format(i), text) for i, text in enumerate(SENTENCES, 1)]
    assert read(delimited([header, *rows]), labelled=False).texts == SENTENCES
    assert read(delimited(rows), labelled=False).texts == SENTENCES


@pytest.mark.parametrize("other", ["Comment", "What they said", "正文"])
@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("Review", range(1000, 1006)),
        ("Review", [f"R-{i}" for i in range(6)]),
        ("text", [f"{i}.txt" for i in range(6)]),
        ("Sentence", [f"2024-03-0{i}" for i in range(1, 7)]),
        ("评论", ["有", "无"] * 3),
    ],
)
def test_a_column_with_a_texts_name_and_no_texts_is_passed_over(read, name, cells, other):
    rows = [(cell, *row) for cell, row in zip(cells, SAID, strict=True)]
    assert read(delimited([(name, other, "label"), *rows])).texts == SENTENCES


def test_any_column_of_a_very_wide_table_can_be_read(read):
    rows = [(*(f"Q{i}" for i in range(300)), "said", "mood"), *((*[1] * 300, *x) for x in SAID)]
    records = json.dumps([dict(zip(rows[0], row, strict=True)) for row in rows[1:]])
    for name, content in [
        ("a.csv", delimited(rows)),
        ("a.xlsx", workbook(rows)),
        ("a.json", records),
    ]:
        table = read(content, name, label_column=302, limited=True)
        assert (table.texts, table.labels) == (SENTENCES, VERDICTS)


def test_a_stray_cell_is_named_and_a_row_that_it_has_shifted_is_skipped(read):
    body = "".join(f"{label},{text},,\n" for text, label in SAID)
    table = read(f"v1,v2,,\n{body}bad,Never again, ever,\n")
    assert (table.texts[-1], table.skipped, table.reading.stray) == ("Never again", [], [8])
    table = read(workbook([("text", "label"), *SAID[:2], (*SAID[2], None, "check")]), "a.xlsx")
    assert (table.texts, table.reading.stray) == (SENTENCES[:3], [4])
    body = "".join(f"{text},{label},\n" for text, label in SAID)
    assert skips(read(f"text,label,\n{body}Never again, ever,bad\n")) == {8: "shifted"}


def test_a_list_of_one_label_is_that_label_and_other_lists_are_skipped(read):
    labels = [["good"], [], ["good", "bad"], [1], ["bad", "bad"], "[spam]", None]
    records = [{"text": f"a text {i}", "label": label} for i, label in enumerate(labels)]
    table = read("\n".join(map(json.dumps, [*records, {}])), "a.jsonl")
    assert table.labels == ["good", "1", "bad", "[spam]"]
    assert skips(table) == {2: "no_label", 3: "several_labels", 7: "no_label", 8: "no_text"}
    assert skips(read(json.dumps([*records, {}], indent=2), "a.json")) == skips(table)


@pytest.mark.parametrize(
    "line", ["__label__{1} {0}", "__label__{1}\t{0}", "__label__{1} , {0}", "{0}\t__label__{1}"]
)
def test_fasttext(read, line):
    rows = [*SAID, ('Cheap, and "cheerful"; a text', "good")]
    lines = [line.format(*row) for row in rows] + ["no label", "__label__a __label__b both"]
    table = read("\n".join(lines), "train.txt")
    assert list(zip(table.texts, table.labels, strict=True)) == rows
    assert skips(table) == {8: "no_label", 9: "several_labels"}
    assert read("\n".join(lines), "train.txt", labelled=False).texts[-3:] == [
        rows[-1][0],
        "no label",
        "both",
    ]


@pytest.mark.parametrize(
    ("written", "text"),
    [
        ("Good.<br /><br />Tom &amp; I<BR>agree", "Good.\nTom & I\nagree"),
        ('<p class="x">It&#39;s <b>fine</b></p><p>Really&nbsp;so</p>', "It's fine\nReally so"),
        ("See <a href='http://a.b/?c=1'>this</a> &amp;amp; that", "See this & that"),
        ("&lt;b&gt;Rates&lt;/b&gt; rise &#x5F88;&#24555;", "Rates rise 很快"),
        ("<em>酒店</em>很好", "酒店很好"),
        ("a<b and c>d, <unk> <3 AT&T; ?x=1&copy=2<br>", "a<b and c>d, <unk> <3 AT&T; ?x=1&copy=2"),
        ("Use <b> for bold, as in <b>this</b>", "Use <b> for bold, as in <b>this</b>"),
    ],
)
def test_html_is_not_part_of_a_text(read, written, text):
    table = read(delimited([("text", "label"), (written, "1"), ("plain", "0")]))
    assert (table.texts, table.reading.cleaned) == ([text, "plain"], written != text)


def test_the_api_reads_pasted_text_and_takes_the_choice_of_a_header():
    pasted = io.StringIO(delimited([("Opinion", "mood"), *SAID], "\t"))
    assert api.read_table(pasted, 1, 2, header=False).labels == ["mood", *VERDICTS]
    assert api.read_table(pasted, "Opinion", labelled=False).texts == SENTENCES
    with pytest.raises(InputError, match="header"):
        api.read_table(pasted, header="no")


ODD_CELLS = ["", "text", "label", "Title", "Total", "合计", "7", "D1", "[]", "<br>", "#N/A"]
any_cell = st.sampled_from([*ODD_CELLS, "good", "bad", *SENTENCES[:3]])


@settings(max_examples=300)
@given(
    rows=st.lists(st.lists(any_cell, max_size=3), max_size=8),
    name=st.sampled_from(["a.csv", "a.tsv", "a.txt", "a.jsonl"]),
    header=st.sampled_from([None, True, False]),
    columns=st.sampled_from([(None, None), (1, 2), (2, 1)]),
    labelled=st.booleans(),
)
def test_no_line_vanishes(rows, name, header, columns, labelled):
    """Each is a text, the header, or skipped for a reason; or else the error can be worded."""
    if name == "a.jsonl":
        lines = [json.dumps(dict(zip(["text", "label", "x"], row, strict=False))) for row in rows]
    else:
        lines = [("," if name == "a.csv" else "\t").join(row) for row in rows]
    try:
        table = read_file(File(name, "\n".join(lines).encode()), *columns, labelled, header)
    except InputError as error:
        assert error.message("zh")
        return
    told = [*table.reading.lines, *table.skipped, *{table.reading.header} - {None, *table.skipped}]
    filled = {number for number, line in enumerate(lines, 1) if line.strip(",\t")}
    assert len(told) == len(set(told)) and set(told) >= filled
    assert len(table.texts) == len(table.reading.lines)
    assert len(describe(zip(table.skipped, table.reasons, strict=True), "line", "zh")) == len(
        set(table.reasons)
    )


def test_lines_are_worded_in_runs():
    skipped = [(2, "no_label"), (3, "no_label"), (4, "no_label"), (6, "no_text"), (9, "no_label")]
    assert describe(skipped, "line") == ["No label: lines 2–4, 9.", "No text: line 6."]
