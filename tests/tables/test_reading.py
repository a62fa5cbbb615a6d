import gzip
import io
import json
from datetime import datetime

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from symint import InputError
from symint.tables.problems import Problems
from symint.tables.table import Wanted

CLEAN = 'id,integrand,variable\n1,-x²,\n2,"log(t, 2)",t\n'
RECORDS = [{"id": 1, "integrand": "-x²"}, {"id": 2, "integrand": "log(t, 2)", "variable": "t"}]
GRID = [["id", "integrand", "variable"], [1, "-x²", None], [2, "log(t, 2)", "t"]]


def workbook(**sheets):
    book, buffer = openpyxl.Workbook(), io.BytesIO()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(buffer)
    return buffer.getvalue()


def parquet(records):
    pq.write_table(pa.Table.from_pylist([{"variable": None} | record for record in records]), buffer := io.BytesIO())
    return buffer.getvalue()


@pytest.fixture
def read(tmp_path):
    def read(name, content, **wanted):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        with Problems(tmp_path / name, Wanted(**wanted)) as problems:
            return [entry.fault or (entry.integrand, entry.variable) for entry in problems]

    return read


SAVED = {
    "clean.csv": CLEAN,
    "bom.csv": CLEAN.encode("utf-8-sig"),
    "wide.txt": CLEAN.encode("utf-16"),
    "wide-unmarked.csv": CLEAN.encode("utf-16-be"),
    "crlf.csv": CLEAN.replace("\n", "\r\n"),
    "cr.csv": CLEAN.replace("\n", "\r"),
    "title.csv": f"Übungen, Blatt 3\nIntegrands\n\n{CLEAN}\n,,\n".encode("cp1252"),
    "semicolons.csv": "sep=;\nID;Integrand ;VARIABLE;\n1;-x²;;\n;;;\n2;log(t, 2);t;\n",
    "padded.csv": 'id, integrand, variable\n1, -x²,\n2, "log(t, 2)", t\n',
    "joined.csv": CLEAN.replace("\n2", "\nid,integrand,variable\n2"),
    "guarded.csv": CLEAN.replace("-x", "'-x"),
    "tabs.tsv": "variable\tFunction\n\t-x²\nt\tlog(t, 2)",
    "packed.csv.gz": gzip.compress(CLEAN.encode()),
    "book.xlsx": workbook(Notes=[["Hand in by Friday"]], Week=[["Sheet 3"], [], *([None, *row] for row in GRID)]),
    "formula.xlsx": workbook(Week=[GRID[0], [1, "=-x²"], GRID[2]]),
    "records.json": json.dumps(RECORDS, indent=2),
    "wrapped.json": json.dumps({"title": "Sheet 3", "problems": RECORDS}),
    "columns.json": json.dumps({"integrand": {"0": "-x²", "1": "log(t, 2)"}, "variable": {"1": "t"}}),
    "rows.json": json.dumps(GRID),
    "lines.jsonl": "\n\n".join(map(json.dumps, RECORDS)),
    "list.jsonl": json.dumps(RECORDS, indent=1),
    "lines.json": "\n".join(map(json.dumps, RECORDS)),
    "table.parquet": parquet(RECORDS),
}


@pytest.mark.parametrize("name", SAVED)
def test_files_as_people_save_them(read, name):
    assert read(name, SAVED[name]) == [("-x²", None), ("log(t, 2)", "t")]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "|x|\n\n log(x, 2) \n"),
        ("a.txt", "Integrand\n|x|\nlog(x, 2)"),
        ("a.csv", "|x|\nlog(x, 2)\n"),
        ("a.csv", 'Aufgabe\n|x|\n"log(x, 2)"\n'),
        ("a.csv", '1a,|x|,Easy one\n1b,"log(x, 2)",By parts\n'),
        ("a.csv", "Q1;|x|;2,5\nQ2;log(x, 2);3\n"),
        ("a.json", '["|x|", "log(x, 2)"]'),
        ("a.jsonl", '"|x|"\n{"Integrand": "log(x, 2)"}'),
    ],
)
def test_without_a_named_column(read, name, content):
    assert read(name, content) == [("|x|", None), ("log(x, 2)", None)]


def test_a_row_that_reads_like_a_header_hides_none_above_it(read):
    assert [text for text, _ in read("a.txt", "sin(x)\nf\nx^2\n")] == ["sin(x)", "f", "x^2"]


def test_choosing_a_column_and_a_sheet(read):
    content = "Task,Answer\nsin(x),-cos(x)\n"
    assert read("a.csv", content, column="answer") == read("a.csv", content, column="2") == [("-cos(x)", None)]
    assert read("a.csv", "sin(x),-cos(x)\n", column="1") == [("sin(x)", None)]
    assert len(read("a.xlsx", workbook(One=GRID, Two=GRID[:2]), sheet="two")) == 1


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", 'id,integrand\n1,"sin(x)\n2,x\n', "line 2: a quotation mark"),
        ("a.csv", "integrand,integrand\nx,x\n", "column 1 .* or 2"),
        ("a.csv", "integrand,variable,variable\nx,x,t\n", "2 columns named 'variable'"),
        ("a.csv", "Task,Answer\nsin(x),-cos(x)\n", "'Task', 'Answer' with --column"),
        ("a.csv", "sin(x),-cos(x)\n", "column 1 or 2"),
        ("a.csv", "x*t,t\nsin(x),x\n", "may hold the variables"),
        ("a.csv", "integrand\n", "no integrands"),
        ("a.txt", "\n \n", "empty"),
        ("a.csv", bytes(range(256)), "neither text"),
        ("a.xlsx", workbook(One=GRID, Two=GRID), "'One' or 'Two'"),
        ("a.xlsx", workbook(One=GRID)[:-99], "damaged"),
        ("a.xls", b"\xd0\xcf\x11\xe0", "save it as xlsx"),
        ("a.parquet", parquet(RECORDS)[:-9], "damaged"),
        ("a.json", json.dumps(RECORDS)[:-9], "not valid JSON"),
        ("a.csv.gz", gzip.compress(CLEAN.encode())[:-9], "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refuses_what_it_would_misread(read, name, content, cause):
    with pytest.raises(InputError, match=cause):
        read(name, content)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", "id,integrand\n1,log(x, 2)\n2,x\n", "more cells"),
        ("a.jsonl", '{"integrand": \n{"integrand": "x"}', "not JSON"),
        ("a.xlsx", workbook(One=[["integrand"], [datetime(2026, 1, 2)], ["x"]]), "into a date"),
    ],
    ids=["csv", "jsonl", "xlsx"],
)
def test_a_broken_row_is_a_fault_of_its_own(read, name, content, cause):
    fault, row = read(name, content)
    assert (cause in fault, row) == (True, ("x", None))
