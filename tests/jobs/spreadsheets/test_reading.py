import gzip
import io
import json
import re
import zipfile
from datetime import datetime

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont

from symint import InputError
from symint.jobs.spreadsheets.problems import Problems
from symint.jobs.spreadsheets.table import Wanted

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
    "wide-big-endian.csv": f"\ufeff{CLEAN}".encode("utf-16-be"),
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


@pytest.mark.parametrize("text", ["x^2", "2\u00d7x\u00f73", "x²", "x³·sin(x)·(x²+1)", "½x"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_file_of_nothing_but_signs(read, text, encoding):
    assert read("a.txt", f"{text}\n".encode(encoding)) == [(text, None)]


def with_shared_strings(content):
    """As Excel stores text. openpyxl writes it inline."""
    with zipfile.ZipFile(io.BytesIO(content)) as book:
        parts = {name: book.read(name).decode() for name in book.namelist()}
    strings = []

    def share(match):
        strings.append(f"<si>{match[1]}</si>")
        return f't="s"><v>{len(strings) - 1}</v>'

    parts = {name: re.sub(r't="inlineStr"><is>(.*?)</is>', share, part) for name, part in parts.items()}
    schema = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
    parts["xl/sharedStrings.xml"] = f'<sst xmlns="{schema}">{"".join(strings)}</sst>'
    kind = "application/vnd.openxmlformats-officedocument.spreadsheetml.sharedStrings+xml"
    declared = f'<Override PartName="/xl/sharedStrings.xml" ContentType="{kind}"/></Types>'
    parts["[Content_Types].xml"] = parts["[Content_Types].xml"].replace("</Types>", declared)
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as book:
        for name, part in parts.items():
            book.writestr(name, part)
    return buffer.getvalue()


@pytest.mark.parametrize("store", [bytes, with_shared_strings])
def test_raised_and_lowered_text_in_a_workbook(read, store):
    def run(text, **style):
        return TextBlock(InlineFont(**style), text)

    up, down = {"vertAlign": "superscript"}, {"vertAlign": "subscript"}
    cells = {
        "x^(2)": ["x", run("2", **up)],
        "2^(x)": ["2", run("x", **up)],
        "e^(-2x)+1": ["e", run("-2", **up), run("x", i=True, **up), "+1"],
        "log_{3}(x)": ["log", run("3", **down), "(x)"],
        "3x": ["3", run("x", i=True)],
    }
    rows = [[CellRichText(run("Integrand", b=True))], *([CellRichText(parts)] for parts in cells.values())]
    assert [text for text, _ in read("a.xlsx", store(workbook(One=rows)))] == list(cells)


@pytest.mark.parametrize(
    ("content", "integrands", "remark"),
    [
        ("1. sin(x)\n2. 3x\n3. x^2\n", ["sin(x)", "3x", "x^2"], "line 1: the labels of a numbered list"),
        ("integrand\n(7) x\n(8) -x\n9) 1.5x\n", ["x", "-x", "1.5x"], "line 2: the labels"),
        ("a) x\nb) x^2\n", ["x", "x^2"], "the labels"),
        ("3. x^2\n0.5 x\n4. x\nx\n(2) x\n", ["3. x^2", "0.5 x", "4. x", "x", "(2) x"], None),
        ("id;integrand\n1;x\n2;ln(1,5*x)\n3;0,25x\n", ["x", "ln(1.5*x)", "0.25x"], "line 3: .* read as a decimal mark"),
        (
            "id;integrand\n1;log(x+1,2)\n2;polylog(2,3*x)\n",
            ["log(x+1,2)", "polylog(2,3*x)"],
            "line 2: .* left as it is",
        ),
        ('id,integrand\n1,"log(8,2*x)"\n', ["log(8,2*x)"], None),
    ],
)
def test_numbered_lists_and_decimal_commas(tmp_path, content, integrands, remark):
    (tmp_path / "a.txt").write_text(content)
    with Problems(tmp_path / "a.txt", Wanted()) as problems:
        assert [entry.integrand for entry in problems] == integrands
        assert [bool(re.search(remark, each)) for each in problems.remarks] == ([True] if remark else [])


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
        ("a.csv", CLEAN.encode("utf-16-le"), "save it in UTF-8"),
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
