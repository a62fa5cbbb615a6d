"""`symint grade` marks by a teacher's rules, and by what each question asks."""

import json

import pytest

from symint.errors import InputError
from tests.jobs.classwork.test_sheets import Graded, save
from tests.support import data_rows


def graded(folder, rows, *flags):
    return Graded(save(folder / "class.csv", rows), *flags)


def test_the_marks_of_the_outside_file(tmp_path):
    rows, columns = data_rows("marks.csv"), ["integrand", "lower", "upper", "answer"]
    found = graded(tmp_path, [columns, *([row[name] for name in columns] for row in rows)], "--timeout", "60")
    assert found.marks == "".join(row["mark"] for row in rows)
    assert all(row["symint_hint"] for row in found.rows if not row["symint_mark"])


@pytest.mark.parametrize(
    ("question", "marks"),
    [
        ("Integrate e^x from 0 to 1", "001101"),
        ("Integrate e^x from 0 to 1, to three decimal places", "000101"),
        ("Evaluate ∫_0^1 e^x dx. Round your answer to the nearest tenth.", "011101"),
        ("Find, correct to 2 s.f., the integral of e^x from 0 to 1", "011101"),
        ("Estimate ∫_0^1 e^x dx to the nearest whole number", "111101"),
        ("Find the exact value of ∫_0^1 e^x dx", "000001"),
        ("Integrate e^x to three decimal places", "000000"),
    ],
)
def test_a_question_may_ask_for_digits(tmp_path, question, marks):
    answers = ["2", "1.7", "1.72", "1.718", "1.719", "e - 1"]
    assert graded(tmp_path, [["Name", question], *([f"s{each}", each] for each in answers)]).marks == marks


def test_the_principal_convention_marks_no_decimal(tmp_path):
    rows = [["Name", "Integrate x^2 from 0 to 1", "Integrate x^2 from 0 to 1 (3 d.p.)"], ["Ana", "0.333", "0.333"]]
    assert graded(tmp_path, rows, "--convention", "principal").verdicts == ["refuted", "invalid"]
    with pytest.raises(InputError, match="--convention was principal"):
        graded(tmp_path, rows)
    assert graded(tmp_path, rows, "--overwrite").verdicts == ["rounded", "rounded"]


def test_a_job_that_was_stored_without_a_convention_keeps_the_principal_one(tmp_path):
    rows = [["Integrand", "Answer"], ["x^2 from 0 to 1", "0.333"]]
    graded(tmp_path, rows)
    (journal,) = tmp_path.glob(".*.symint/job.json")
    record = {
        name: each for name, each in json.loads(journal.read_text()).items() if name not in ("statuses", "output")
    }
    del record["options"]["convention"]
    journal.write_text(json.dumps(record | {"replaces": "any"}))
    with pytest.raises(InputError, match="--convention was principal"):
        graded(tmp_path, rows, "--convention", "textbook")
    resumed = graded(tmp_path, rows)
    assert (resumed.verdicts, "begun under --convention principal" in resumed.notes) == (["refuted"], True)


def test_each_question_is_worked_out_once_across_chunks(tmp_path, monkeypatch):
    from symint.verification.values import real_claims

    calls, evaluate = [], real_claims.evaluate_problem
    monkeypatch.setattr(
        real_claims, "evaluate_problem", lambda *given, **named: calls.append(1) or evaluate(*given, **named)
    )
    rows = [[f"s{each}", f"{each}a/{2 * each}", f"{each}/{each}b"] for each in range(1, 21)]
    found = graded(tmp_path, [["Name", "Integrate a x from 0 to 1", "Integrate b from 0 to 1 dx"], *rows])
    assert (found.marks, len(calls)) == ("1" * 40, 2)
