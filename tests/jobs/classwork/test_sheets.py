"""`symint grade` on sheets as teachers have them. The command runs in this process."""

import csv
import json
from datetime import datetime

import openpyxl
import pytest
from click.testing import CliRunner

from symint import InputError
from symint.cli.grading import grade as command

QUESTIONS = ("Q1. Integrate x e^x", "Evaluate ∫_0^1 x^2 dx", "3) Find the integral of x t with respect to t (3 pts)")
RIGHT = ("(x-1)e^x + C", "1/3", "x t^2/2 + C")
WRONG = ("x e^x + C", "1/2", "t x^2/2 + C")


def save(path, rows, encoding="utf-8", delimiter=",", merged=()):
    if path.suffix == ".xlsx":
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        for cells in merged:
            book.active.merge_cells(cells)
        book.save(path)
    else:
        with path.open("w", encoding=encoding, newline="") as file:
            csv.writer(file, delimiter=delimiter).writerows(rows)
    return path


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


class Graded:
    def __init__(self, source, *flags):
        output, book = source.with_name("marks.csv"), source.with_name("book.csv")
        arguments = [source, "-o", output, "--gradebook", book, "--json", *flags]
        done = CliRunner().invoke(command, list(map(str, arguments)), catch_exceptions=False)
        self.notes, self.rows, self.book = done.stderr, rows_of(output), rows_of(book)
        self.verdicts = [row["symint_verdict"] for row in self.rows]
        self.marks = "".join(row["symint_mark"] for row in self.rows)
        self.totals = {
            name: (each["right"], each["rows"]) for name, each in json.loads(done.stdout)["students"].items()
        }


@pytest.fixture
def grade(tmp_path):
    return lambda rows, *flags, name="class.csv", **how: Graded(save(tmp_path / name, rows, **how), *flags)


def answers_of(student):
    """The bits of a student's number say which answers are right."""
    return [(RIGHT if student >> index & 1 else WRONG)[index] for index in range(3)]


def google_forms():
    def scored(*cells):
        return [each for cell in cells for each in (cell, "-- / 1", "")]

    asked = ("Name", *QUESTIONS, "How hard was integration by parts?")
    header = [f"{each}{part}" for each in asked for part in ("", " [Score]", " [Feedback]")]
    return [
        ["Timestamp", "Email Address", "Score", *header],
        *(
            ["1/5/2026 9:00:00", f"s{n}@example.org", "0 / 3", *scored(f"Test {n % 20}", *answers_of(n), "4")]
            for n in range(30)
        ),
    ]


def microsoft_forms():
    header = [f"{part}{each}" for each in QUESTIONS for part in ("", "Points - ", "Feedback - ")]
    start = datetime(2026, 1, 5, 9)
    return [
        ["ID", "Start time", "Completion time", "Email", "Name", "Total points", "Quiz feedback", *header],
        *(
            [n + 1, start, start, f"s{n}@example.org", f"Test {n % 20}", 0, None]
            + [cell for answer in answers_of(n) for cell in (answer, 0, None)]
            for n in range(30)
        ),
    ]


def moodle():
    asked = (r"<p>Find \(\int x e^x \, dx\)</p>", *QUESTIONS[1:])
    header = [f"{name} {n}" for n in (1, 2, 3) for name in ("Question", "Response", "Right answer")]
    return [
        [
            "Surname",
            "First name",
            "Email address",
            "State",
            "Started on",
            "Completed",
            "Time taken",
            "Grade/10.00",
            *header,
        ],
        *(
            [
                f"Sample{n % 20}",
                "Test",
                f"s{n}@example.org",
                "Finished",
                "5 January 2026 9:00 AM",
                "-",
                "9 mins",
                "0.00",
            ]
            + [cell for cells in zip(asked, answers_of(n), RIGHT, strict=True) for cell in cells]
            for n in range(30)
        ),
        ["Overall average", "", "", "", "", "", "", "0.00"],
    ]


@pytest.mark.parametrize(
    ("layout", "name"),
    [
        (google_forms, "a.csv"),
        (google_forms, "a.xlsx"),
        (microsoft_forms, "a.xlsx"),
        (moodle, "a.csv"),
        (moodle, "a.xlsx"),
    ],
)
def test_a_class_of_thirty_is_marked_by_one_command(grade, layout, name):
    graded = grade(layout(), name=name)
    assert graded.marks == "".join(str(n >> index & 1) for n in range(30) for index in range(3))
    assert list(graded.totals.values()) == [((n % 8).bit_count(), 3) for n in range(30)]
    assert [row["symint_total"] for row in graded.book] == [str((n % 8).bit_count()) for n in range(30)]
    assert all(f"s{n}@example.org" in row.values() for n, row in enumerate(graded.book))
    assert "left out of the marking" in graded.notes


def test_other_questions_are_said_to_be_left_out_and_a_refused_integral_is_invalid(grade):
    header = ["Name", "Section", "Differentiate x^2", "Y/N", "Integrate x twice", "sin(x)"]
    graded = grade([header, ["Ana", "B", "2x", "Y", "x^2/2", "-cos(x)"]])
    assert graded.verdicts == ["invalid", "proved"]
    assert "'Section', 'Differentiate x^2', 'Y/N'" in graded.notes
    assert "'twice' is not understood" in graded.notes
    assert graded.book == [
        {
            "Name": "Ana",
            header[4]: "0",
            "sin(x)": "1",
            "symint_total": "1",
            "symint_out_of": "2",
            "symint_to_check": "1",
        }
    ]


def test_a_condition_in_the_question_is_used(grade):
    header = ["Name", "Integrate |a| x, where a < 0 (2 pts)", "Integrate |a| x, where a > 0 (3 pts)"]
    graded = grade([header, ["Ana", "-a x^2/2", "-a x^2/2"]])
    assert graded.marks == "10"
    assert (graded.book[0]["symint_points"], graded.book[0]["symint_points_out_of"]) == ("2", "5")


def test_a_definite_integral_needs_its_limits(grade):
    assert grade([["Name", "Find the definite integral of 2x"], ["Ana", "x^2"]]).verdicts == ["invalid"]


@pytest.mark.parametrize(("flags", "total"), [((), 2), (("--attempts", "first"), 0), (("--attempts", "last"), 1)])
def test_one_attempt_counts_and_each_student_may_draw_another_problem(grade, flags, total):
    rows = [
        ["Last name", "First name", "Question 1", "Response 1", "Question 2", "Response 2"],
        ["Sample", "Ana", "Integrate 2x", "-", "Integrate 1", "2"],
        ["Sample", "Ana", "Integrate 3x^2", "Seed: 7; ans1: x^3 [score]; prt1: # = 1", "Integrate 1", "x"],
        ["Sample", "Ana", "Integrate 2x", "<p>x<sup>2</sup></p>", "Integrate 1", "-"],
    ]
    graded = grade(rows, *flags)
    assert graded.verdicts == ["blank", "refuted", "proved", "proved", "proved", "blank"]
    assert graded.totals == {"Ana Sample": (total, 2)}


def test_questions_and_responses_without_numbers(grade):
    rows = [["Name", *["Question", "Response"] * 2], ["Ana", "Integrate 2x", "x^2", "Integrate 1", "x^2"]]
    assert grade(rows).marks == "10"


def test_an_answer_in_x_does_not_change_the_variable(grade):
    assert grade([["Name", "Integrate cos t"], ["Ana", "sin t"], ["Bo", "x cos t"]]).marks == "10"


def test_a_response_beside_a_heading_that_sets_its_question(grade):
    with pytest.raises(InputError, match="or 'Response 1'"):
        grade([["Name", "Q1. Integrate 2x", "Response 1"], ["Ana", "x^2", "x"]])


def test_classes_that_were_set_different_questions(grade):
    rows = [["Ana", "A", "2x", "x^2"], ["Ana", "B", "1", "x"], ["Bo", "A", "2x", "x"], ["Bo", "A", "3", "3x"]]
    assert list(grade([["Name", "Class", "Integrand", "Answer"], *rows]).totals) == ["Ana (A)", "Ana (B)", "Bo"]


def test_a_row_of_totals_is_no_student(grade):
    graded = grade([["Name", "Integrand", "Answer"], ["Ana", "2x", "x^2"], ["Total", "", "1"]])
    assert (graded.totals, "'Total' was left out" in graded.notes) == ({"Ana": (1, 1)}, True)


def test_anonymous_rows_are_different_students(grade):
    graded = grade([["Timestamp", "Integrate 2x"], ["9:00", "x^2"], ["9:01", "x"]])
    assert graded.totals == {"line 2": (1, 1), "line 3": (0, 1)}


def test_problems_in_a_second_header_row(grade):
    rows = [["Name", "Q1", "Q2"], ["Problem", "2x", "cos x"], ["KEY", "x^2", "sin x"], ["Ana", "x^2", "cos x"]]
    assert grade(rows).totals == {"Ana": (1, 2)}


KEYS = {
    "columns.csv": "Question,Integrand,Lower,Upper,Answer\n2,x,0,1,1/2\n1,2x,,,x^2\n",
    "prose.csv": "No.;Problem\nQ1;Integrate 2x\nQ2;Integrate x from 0 to 1\n",
    "bare.csv": "1,2x\n2,∫_0^1 x dx\n",
    "list.txt": "2. x from 0 to 1\n1. 2x\n",
    "plain.txt": "2x\nx from 0 to 1\n",
    "row.csv": "Q1,Q2\n2x,x from 0 to 1\n",
}


@pytest.mark.parametrize("key", KEYS)
@pytest.mark.parametrize(
    "rows",
    [
        [["Name", "Q1", "Q2"], ["Ana", "x^2", "1/2"], ["Bo", "1/2", "1/2"]],
        [["Name", "1", "2"], ["Ana", "x^2", "1/2"], ["Bo", "1/2", "1/2"]],
        [["Name", "Response 1", "Response 2"], ["Ana", "x^2", "1/2"], ["Bo", "1/2", "1/2"]],
        [["Name", "Question", "Answer"], ["Ana", 1, "x^2"], ["Ana", 2, "1/2"], ["Bo", 1, "1/2"], ["Bo", 2, "1/2"]],
    ],
)
def test_a_separate_key(grade, tmp_path, rows, key):
    with pytest.raises(InputError, match="--key"):
        grade(rows)
    (tmp_path / key).write_text(KEYS[key], encoding="utf-8")
    graded = grade(rows, "--key", tmp_path / key)
    assert (graded.marks, graded.totals) == ("1101", {"Ana": (2, 2), "Bo": (1, 2)})


def test_a_key_that_disagrees_with_the_sheet_marks_nothing(grade, tmp_path):
    key = save(tmp_path / "key.csv", [["question", "integrand"], [1, "3x^2"], [2, "2x"], [9, "x"]])
    graded = grade([["Name", "Q1. Integrate 2x", "Q2. See the board"], ["Ana", "x^3", "x^2"]], "--key", key)
    assert graded.verdicts == ["invalid", "proved"]
    assert "the sheet does not: 9" in graded.notes


def test_a_key_with_other_limits_than_a_long_sheet_marks_nothing(grade, tmp_path):
    key = save(tmp_path / "key.csv", [["question", "integrand", "lower", "upper"], [1, "2x", 0, 2]])
    rows = [["Question", "Problem", "Answer"], [1, "Integrate 2x from 0 to 1", "4"], [1, "See the board", "4"]]
    assert grade(rows, "--key", key).verdicts == ["invalid", "proved"]


def test_a_question_column_of_numbers_is_not_the_integrand(grade):
    graded = grade(
        [["Name", "Question", "Problem", "Answer"], ["Ana", 1, "Integrate 2x", "x^2"], ["Ana", 2, "x", "2x"]]
    )
    assert graded.marks == "10"


def test_prose_in_a_long_sheet_is_honoured_or_refused(grade):
    questions = ["Integrate 2x from 0 to 1", "Differentiate 2x", "2x"]
    graded = grade([["Question", "Answer"], *([question, "x^2"] for question in questions)])
    assert graded.verdicts == ["refuted", "invalid", "proved"]


@pytest.mark.parametrize(
    ("key", "theirs"),
    [("Answer", "Response"), ("Solution", "Submitted"), ("Answer", "Wrote"), ("Answer 1", "Response 1")],
)
def test_it_never_guesses_between_two_columns_of_answers(grade, key, theirs):
    rows = [["Name", "Question 1" if "1" in key else "Integrand", key, theirs], ["Ana", "2x", "x^2", "x^3"]]
    with pytest.raises(InputError, match=f"'{key}' or '{theirs}'.*--answer-column"):
        grade(rows)
    assert grade(rows, "--answer-column", theirs.removesuffix(" 1")).marks == "0"


@pytest.mark.parametrize(
    ("other", "cell", "theirs"),
    [("Answer", "x^2", "Student's answer"), ("Correct answer", "x^2", "Answer"), ("Attempt", "1", "Response")],
)
def test_names_that_leave_no_doubt(grade, other, cell, theirs):
    graded = grade([["Integrand", other, theirs], ["2x", cell, "x^3"], ["3x^2", cell, "x^3"]])
    assert graded.marks == "01"


@pytest.mark.parametrize(
    ("heading", "names"),
    [
        ("Surname", ["Ana P", "Ana Q"]),
        *((each, ["Ana (P)", "Ana (Q)"]) for each in ("E-mail", "Student ID", "Section")),
    ],
)
def test_students_who_share_a_first_name(grade, heading, names):
    rows = [["Ana", "P", "2x", "x^2"], ["Ana", "Q", "2x", "x"], ["ana ", "p", "1", "x"], ["Ana", "Q", "1", "x"]]
    assert grade([["Name", heading, "Integrand", "Answer"], *rows]).totals == {names[0]: (2, 2), names[1]: (1, 2)}


def test_a_column_that_numbers_rows_or_parts_of_the_quiz_parts_no_student(grade):
    rows = [["ID", "Name", "Section", "Integrand", "Answer"], [1, "Ana", "A", "2x", "x^2"], [2, "Ana", "B", "1", "x"]]
    assert grade(rows).totals == {"Ana": (2, 2)}


def test_merged_names_and_limits_and_formula_cells(grade):
    rows = [
        ["Student", "Integrand", "a", "b", "Answer"],
        ["Ana", "x^2", 0, 1, "=1/3"],
        [None, "1/(1+x)", None, None, "=LN(2)"],
        ["Bo", "2/(1+x^2)", None, None, "=PI()/2"],
        [None, "x", None, None, datetime(2026, 1, 2)],
    ]
    flags = ["--lower-column", "a", "--upper-column", "b"]
    graded = grade(rows, *flags, name="a.xlsx", merged=["A2:A3", "A4:A5", "C2:C5", "D2:D5"])
    assert graded.totals == {"Ana": (2, 2), "Bo": (1, 2)}
    assert graded.verdicts[-1] == "unreadable"


def test_an_answer_that_became_a_date(grade):
    rows = [["Name", "Integrate x from 0 to 1"], ["Ana", "2-Jan"], ["Bo", "1/2/2026"]]
    assert "--date-order month-first if it was 1/2" in grade(rows).rows[0]["symint_hint"]
    assert grade(rows, "--date-order", "month-first", "--overwrite").verdicts == ["proved", "unreadable"]


def test_cyrillic_names_come_out_as_excel_can_open_them(grade, tmp_path):
    rows = [["Name", "Integrate 0,5x"], ["Иван", "0,25x^2"]]
    with pytest.raises(InputError, match="--encoding cp1251"):
        grade(rows, encoding="cp1251", delimiter=";")
    assert grade(rows, "--encoding", "windows-1251", encoding="cp1251", delimiter=";").totals == {"Иван": (1, 1)}
    assert (tmp_path / "book.csv").read_bytes().startswith(b"\xef\xbb\xbfName,")
    assert (tmp_path / "marks.csv").read_bytes().startswith(b"\xef\xbb\xbfName,")


def test_a_gradebook_keeps_text_as_text_and_replaces_no_edited_file(grade, tmp_path):
    rows = [["Name", "Integrate 2x"], ["=Bo", "x^2"]]
    assert grade(rows).book[0]["Name"] == "'=Bo"
    (tmp_path / "book.csv").unlink()
    again = grade(rows)
    assert "nothing to do" in again.notes
    assert again.book[0]["symint_total"] == "1"
    (tmp_path / "book.csv").write_text("edited")
    with pytest.raises(InputError, match="--overwrite"):
        grade(rows)
    with pytest.raises(InputError, match="would replace"):
        grade(rows, "--gradebook", tmp_path / "class.csv", "--overwrite")
