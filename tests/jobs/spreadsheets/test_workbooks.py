"""Cells are read as they were typed, whatever a spreadsheet has made of them."""

import io
import re
import zipfile
from datetime import datetime

import openpyxl
import pytest
from openpyxl.workbook.defined_name import DefinedName
from openpyxl.worksheet.formula import ArrayFormula

import symint
from symint.core.syntax.parser import parse
from symint.jobs.spreadsheets.problems import Problems
from symint.jobs.spreadsheets.table import Wanted

LIMITS = ("a", "b")


def entries(path, **wanted):
    with Problems(path, Wanted(**wanted)) as problems:
        return list(problems)


@pytest.fixture
def saved(tmp_path):
    def saved(rows, change=lambda sheet: None, stored=None):
        """`stored` gives some cells the XML that Excel writes, since openpyxl stores no formula's value."""
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        change(book.active)
        book.save(buffer := io.BytesIO())
        with zipfile.ZipFile(buffer) as source, zipfile.ZipFile(path := tmp_path / "a.xlsx", "w") as target:
            for name in source.namelist():
                part = source.read(name).decode()
                for place, cell in (stored or {}).items():
                    part = re.sub(rf'<c r="{place}".*?</c>', f'<c r="{place}"{cell}</c>', part)
                target.writestr(name, part)
        return path

    return saved


@pytest.mark.parametrize(
    ("formula", "meaning"),
    [
        ("=1/3", "1/3"),
        ("=LN(2)", "log(2)"),
        ("=PI()/2", "pi/2"),
        ("=_xlfn.SEC(x)", "sec(x)"),
        ("=-_xlfn.COT(PI()*x)", "-cot(pi*x)"),
        ("=LOG(2)", "log(2)/log(10)"),
        ("=LOG(x)", "log(x)/log(10)"),
        ("=LOG(3,2)", "log(3)/log(2)"),
        ("=-2^2", "4"),
        ("=1-2^2", "-3"),
        ("=2^3^2", "64"),
        ("=2^-1^2", "1/4"),
        ("=-x^2", "-(x^2)"),
        ("=EXP(-x^2)", "exp(-(x^2))"),
        ("=4^50%", "4^(1/2)"),
        ("=ATAN2(2,1)", "atan(1/2)"),
        ("=ATAN2(-2,1)", "atan(-1/2) + pi"),
        ("=_xlfn.ACOT(-2)", "pi/2 - atan(-2)"),
        ("=1/POWER(1+1,2)", "1/4"),
        ("=1/SUM(1,2)", "1/3"),
        ("=BESSELJ(x,0)", "besselj(0, x)"),
        ("=1/B2", "3"),
        ("=$B$2*x^C2", "x^(-2)/3"),
        ("=Sheet!D2", "x + 1"),
        ("=x sin x", "x*sin(x)"),
        (ArrayFormula("A2", "=SQRT(2)/2"), "sqrt(2)/2"),
    ],
)
def test_a_formula_is_the_exact_expression(saved, formula, meaning):
    (entry,) = entries(saved([["integrand", "p", "q", "r"], [formula, "=1/3", -2, "x + 1"]]))
    assert (entry.fault, parse(entry.integrand)) == (None, parse(meaning))


@pytest.mark.parametrize(
    ("formula", "cause"),
    [
        ("=x2", "holds no number"),
        ("=A2+1", "refers to itself"),
        ("=2*C2", "holds no number"),
        ("=-COS(x)+C1", "a cell or a symbol"),
        ("=SUM(B2:B3)", "cannot be read exactly"),
        ("=ROUND(PI(),2)", "uses ROUND"),
        ('="x^"&B2', "cannot be read exactly"),
        ("=rate*x", "the workbook defines"),
        ("=x^2^3", "needs brackets"),
        ("=Other!A1", "not in this workbook"),
        (True, "truth value"),
    ],
)
def test_a_formula_that_cannot_be_read_is_its_own_rows_fault(saved, formula, cause):
    def define(sheet):
        sheet.parent.defined_names["rate"] = DefinedName("rate", attr_text="Sheet!$B$2")

    first, second = entries(saved([["integrand", "p", "q"], [formula, 2, "x + 1"], ["x"]], define))
    assert cause in first.fault
    assert (second.fault, second.integrand) == (None, "x")


def test_formulas_with_the_values_that_excel_stores(saved):
    stored = {
        "A2": '><f t="shared" ref="A2:A3" si="0">1/B2</f><v>0.33333333333333331</v>',
        "A3": '><f t="shared" si="0"/><v>0.14285714285714285</v>',
        "A4": ' t="str"><f>"x^"&amp;B4</f><v>x^5</v>',
        "A5": '><f t="array" ref="A5:A6">1/B2:B3</f><v>0.33333333333333331</v>',
        "A6": "><v>0.14285714285714285</v>",
        "A7": "><f>(-8)^(1/3)</f><v>-2</v>",
        "A8": ' t="e"><f>SQRT(-1)</f><v>#NUM!</v>',
    }
    read = entries(saved([["integrand", "p"], *([0, n] for n in (3, 7, 5, 0, 0, 0, 0))], stored=stored))
    assert [parse(entry.integrand) for entry in read[:3]] == [parse(text) for text in ("1/3", "1/7", "x^5")]
    assert [bool(entry.fault) for entry in read] == [False] * 3 + [True] * 4
    assert read[0].cells["integrand"] == 1 / 3


def test_the_tangent_diverges_at_a_limit_that_is_a_formula(saved):
    path = saved([["integrand", *LIMITS], ["tan(x)", 0, 0]], stored={"C2": "><f>PI()/2</f><v>1.5707963267948966</v>"})
    (entry,) = entries(path, limits=LIMITS)
    assert symint.integrate(entry.integrand, ("x", *entry.limits), using=["rules"]).status == "diverges"


def test_an_array_formula_leaves_the_digest_the_same(saved):
    path = saved([["integrand", "note"], ["x", ArrayFormula("B2", "=SUM(C1:C9)")]])
    with Problems(path, Wanted()) as first, Problems(path, Wanted()) as second:
        assert first.digest == second.digest
        assert next(iter(first)).cells["note"] == "=SUM(C1:C9)"


def test_merged_cells_fill_their_rows_and_a_merged_title_is_no_header(saved):
    def merge(sheet):
        for cells in ("A1:C1", "B3:B4", "C3:C4", "A5:A6"):
            sheet.merge_cells(cells)

    rows = [["Integrands"], ["integrand", *LIMITS], ["x", 0, 1], ["x^2"], ["x^3", 0, 2], [None, 0, 3], ["x^4"]]
    assert [(entry.integrand, entry.limits) for entry in entries(saved(rows, merge), limits=LIMITS)] == [
        ("x", ("0", "1")),
        ("x^2", ("0", "1")),
        ("x^3", ("0", "2")),
        ("x^3", ("0", "3")),
        ("x^4", None),
    ]


@pytest.mark.parametrize(
    ("value", "layout", "order", "limit"),
    [
        (datetime(2026, 1, 2), "d-mmm", None, None),
        (datetime(2026, 1, 2), "d-mmm", "month-first", "1/2"),
        (datetime(2026, 2, 1), "d-mmm", "day-first", "1/2"),
        (datetime(2026, 1, 2), "m/d", None, "1/2"),
        (datetime(1932, 1, 1), "mmm-yy", "month-first", None),
        (1 / 3, "# ?/?", None, "1/3"),
        (0.333, "# ?/?", None, "333/1000"),
    ],
)
def test_fractions_that_became_dates_or_decimals(saved, value, layout, order, limit):
    path = saved([["integrand", *LIMITS], ["x", 0, value]], lambda sheet: setattr(sheet["C2"], "number_format", layout))
    (entry,) = entries(path, limits=LIMITS, date_order=order)
    assert (entry.limits[1], entry.fault) == (limit, None) if limit else "into a date" in entry.fault


@pytest.mark.parametrize("text", ["2-Jan", "02. Jan", "Jan-16", "1-févr.", "2-Jan-26", "01/02/2026", "2026-01-02"])
def test_a_limit_that_became_a_date_in_a_csv(tmp_path, text):
    (path := tmp_path / "a.csv").write_text(f"integrand,a,b\nx,0,{text}\n", encoding="utf-8")
    assert "turned the upper limit into a date" in entries(path, limits=LIMITS)[0].fault


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("Max(0,1-x)", "Max(0,1-x)"),
        ("0,5*min(1,2*x)", "0.5*min(1,2*x)"),
        ("sin(0,5x) + besselj(0,2x)", "sin(0.5x) + besselj(0,2x)"),
        ("Max(0, sin(1,5*x))", "Max(0, sin(1.5*x))"),
        ("integrate(x, (x,0,1))", "integrate(x, (x,0,1))"),
        ("x^(0,5) from 0 to 1,5", "x^(0.5) from 0 to 1.5"),
        ("Max(0,5,x)", None),
        ("gamma(1,5*x)", None),
    ],
)
def test_commas_in_a_file_with_semicolons(tmp_path, text, meaning):
    (path := tmp_path / "a.csv").write_text(f"id;integrand\n1;{text}\n")
    (entry,) = entries(path)
    assert (entry.integrand, entry.fault) == (meaning, None) if meaning else "could be a decimal mark" in entry.fault


def test_a_point_may_group_thousands_beside_decimal_commas(tmp_path):
    (path := tmp_path / "a.csv").write_text("integrand;a;b\nx;0;1.000\nx;0;1,5\n")
    first, second = entries(path, limits=LIMITS)
    assert "could be 1000" in first.fault
    assert (second.fault, second.limits) == (None, ("0", "1.5"))


def test_a_question_column_of_numbers_stops_a_batch(tmp_path):
    (path := tmp_path / "a.csv").write_text("Question,Task\n1,x\n2,x^2\n3,x^3\n")
    with pytest.raises(symint.InputError, match=r"seems to number the questions.*--column"):
        entries(path)
    assert [entry.integrand for entry in entries(path, column="Task")] == ["x", "x^2", "x^3"]
