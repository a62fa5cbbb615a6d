"""Sheets that could be marked wrongly without a word are marked rightly, or refused."""

from datetime import datetime

import openpyxl
import pytest

from symint import InputError
from symint.jobs.spreadsheets.problems import Problems
from symint.jobs.spreadsheets.table import Wanted
from tests.jobs.classwork.test_sheets import Graded, save


def cells(text):
    return [[cell.strip() for cell in line.split("|")] for line in text.split(" // ")]


@pytest.fixture
def grade(tmp_path):
    def run(text, *flags, key=None, name="class.csv", **how):
        if key:
            flags += ("--key", save(tmp_path / "key.csv", cells(key)))
        return Graded(save(tmp_path / name, cells(text), **how), "--overwrite", *flags)

    return run


def test_the_problem_alone_settles_the_variable(grade):
    sheet = "Integrand|Answer // cos t|x cos t // cos t|sin t // a t|a t x // k|k x"
    assert grade(sheet).verdicts == ["refuted", "proved", "invalid", "invalid"]
    assert grade(sheet, "--variable", "x").marks == "1011"


@pytest.mark.parametrize("heading", ["Integrand", "Question"])
def test_conditions_and_principal_values_reach_the_marking(grade, heading):
    rows = [
        r"P.V. \int_{-1}^2 dx/x|ln 2",
        "Find the principal value of the integral of 1/x from -1 to 2|ln 2",
        "Integrate[Abs[a] x, x, Assumptions -> a < 0]|-a x^2/2",
        "∫_0^pi cos(n x) dx for n = 1, 2, ...|0",
        "∫_{-1}^2 dx/x|ln 2",
    ]
    assert grade(" // ".join([f"{heading}|Answer", *rows])).marks == "11110"


def test_answers_in_words(grade):
    header = "Name|Integrate 1/x from 0 to 1|Integrate x from 0 to 1"
    graded = grade(f"{header} // Ana|diverges|1/2 square units // Bo|1|Does not exist. // Cy|#NAME?|1/2")
    assert graded.verdicts == ["proved", "proved", "refuted", "refuted", "unreadable", "proved"]


@pytest.mark.parametrize(
    ("sheet", "reason"),
    [
        ("Name|Integrate 2x|Response // Ana|x^2|x", "or 'Response'"),
        ("Name|Integrate 2x||Note // Ana|x^2|x^3|", "or 'column_3'"),
        ("Name|Integrate 2x|Integrate 2x // Ana|x^2|1", "or 'Integrate 2x'"),
        ("Integrand|Answer|Ana|Bo // 2x|x^2|x^2|x // 1|x|x|1", "'Answer' or 'Ana'"),
        ("Name|Integrand|Answer|Wrote // Ana|2t|t^2|t^3", "or 'Wrote'"),
        ("Name|Integrand|Answer|Given // Ana|x from 0 to 1|1/2|1/3", "or 'Given'"),
        ("Integrand|Answer|Student // 2x|x^2|x^3", "or 'Student'"),
        ("Name|Integrate 2x // Ana|x^2 // Name|Integrate 3x^2 // Bo|x^3", "line 3 is a second header"),
        ("Integrate with respect to t // Name|x t // Ana|x t^2/2", "above the header"),
        ("Integrand|a|b|Answer // 2x|0|3|9", "--lower-column"),
    ],
)
def test_it_stops_where_it_would_have_to_guess(grade, sheet, reason):
    with pytest.raises(InputError, match=reason):
        grade(sheet)


def test_a_label_in_the_key_marks_one_column(grade):
    key = "question|integrand // 1|2x"
    assert grade("Name|Q1|Q1 (correct)|Q1 confidence // Ana|x|x^2|3", key=key).marks == "0"
    with pytest.raises(InputError, match="'Q1' or 'Q1 model'"):
        grade("Name|Q1|Q1 model // Ana|x|x^2", key=key)


def test_the_sheet_and_the_key_give_conditions_together(grade):
    key = "question|integrand|assume // 1|abs(a b) x|a, b > 0"
    assert grade("Name|Q1 // Ana|a b x^2/2", key=key).verdicts == ["proved"]
    assert grade("Name|Q1. Integrate abs(a b) x, where a < 0 // Ana|a b x^2/2", key=key).verdicts == ["invalid"]


def test_columns_of_limits_and_conditions_are_used(grade):
    header = "Integrand|Lower_limit|Upper_limit|Assumptions|Answer"
    assert grade(f"{header} // 2x|0|1||1 // 2x|0|1||x^2 // abs(a) x|||a < 0|-a x^2/2").marks == "101"


def test_canvas(grade):
    header = "name|id|section|submitted|attempt|1234: Integrate 2x|1.0|n correct"
    sheet = f"{header} // Ana|11|A|2026-01-05 09:00:00 UTC|2|x^2|1.0|1 // Ana|11|A|2026-01-05 08:00:00 UTC|1|x|0.0|0"
    assert grade(sheet, "--attempts", "last").totals == {"Ana": (1, 1)}
    assert grade(sheet, "--attempts", "first").totals == {"Ana": (0, 1)}
    with pytest.raises(InputError, match="is a label in the key"):  # The points are not question 1.
        grade(sheet.replace("Integrate 2x", "See the board"), key="question|integrand // 1|2x")


def test_attempts_go_by_their_times(tmp_path):
    rows = [["Timestamp", "Name", "Integrate 2x"], [datetime(2026, 1, 6), "Ana", "x^2"], [datetime(2026, 1, 5), "Ana"]]
    assert Graded(save(tmp_path / "a.xlsx", rows), "--attempts", "last").totals == {"Ana": (1, 1)}


def test_one_attempt_at_each_question_counts(grade):
    sheet = "Name|Attempt|Integrand|Response // Ana|1|2x|x // Ana|2|2x|x^2 // Ana|3|2x|x^2 // Ana|1|1|x"
    assert grade(sheet).totals == {"Ana": (2, 2)}
    assert grade(sheet, "--attempts", "first").totals == {"Ana": (1, 2)}


def test_a_class_is_no_student_and_a_surname_may_repeat_a_first_name(grade):
    assert grade("Class|Integrate 2x // A|x^2 // A|x").totals == {"line 2": (1, 1), "line 3": (0, 1)}
    assert grade("First name|Surname|Integrate 2x // Li|Li|x^2 // Li||x").totals == {"Li Li": (1, 1), "Li": (0, 1)}


@pytest.mark.parametrize(("name", "merged"), [("a.csv", ()), ("a.xlsx", ("A1:E1", "A2:A3", "B2:C2", "D2:E2"))])
def test_questions_above_their_own_headings(grade, name, merged):
    sheet = "Quiz 3 // Name|Integrate 2x||Integrate 1| // |Key|Answer|Answer|Mark // Ana|x^2|x|x|1"
    graded = grade(sheet, name=name, merged=merged)
    assert (graded.marks, graded.totals) == ("01", {"Ana": (1, 2)})


def test_the_key_may_be_the_other_sheet_of_the_workbook(tmp_path):
    book = openpyxl.load_workbook(path := save(tmp_path / "a.xlsx", cells("Name|Q1 // Ana|x^2")))
    key = book.create_sheet("Key")
    for row in cells("Question|Integrand|Answer // 1|2x|x^2"):
        key.append(row)
    book.save(path)
    assert Graded(path, "--key", path, "--key-sheet", "Key").marks == "1"


def test_a_question_that_moodle_never_showed_is_blank(grade):
    assert grade("Surname|Question 1|Response 1 // A|Integrate 2x|x^2 // B|-|-").verdicts == ["proved", "blank"]


def test_a_markdown_fence_is_no_student(grade):
    assert grade("```csv // Name|Integrate 2x // Ana|x^2 // ```").totals == {"Ana": (1, 1)}


def test_windows_1252_is_never_assumed_silently(grade):
    assert "Windows-1252, which gives 'Dvoøák'" in grade("Name|Integrate 2x // Dvořák|x^2", encoding="cp1250").notes


@pytest.mark.parametrize("cell", [r"\int_0^1 x dx", "Integrate[x, {x, 0, 1}]", "∫ x^n dx, n > 0", "x J_0(x)"])
def test_a_whole_integral_is_no_header(tmp_path, cell):
    with Problems(save(tmp_path / "a.csv", [[1, cell], [2, cell]]), Wanted()) as problems:
        assert [entry.integrand for entry in problems] == [cell, cell]
