"""`symint grade`, and the answer keys of `symint batch`."""

import csv
import json
import shutil
import subprocess

import pyarrow.parquet as pq
import pytest
from playwright.sync_api import sync_playwright

from tests.jobs.batch.support import records, saved_chunks
from tests.support import SYMINT, run_symint, wait_until

CLASS = [
    ("Ana", "1/x", "ln|x| + C", "proved", ""),
    ("ana ", "x cos x", "F(x) = x sin x + cos x", "proved", "there is no + C"),
    ("Ana", "x", "-x^2/2 + C", "refuted", "its sign is wrong"),
    ("=Bo", "1/x", "ln(x) + C", "proved", "a logarithm has no absolute value bars: write ln|x|"),
    ("=Bo", "x cos x", "", "blank", "the answer is blank"),
    ("=Bo", "sin x", "-cos(x + C", "unreadable", "the answer is unreadable: this '(' is never closed"),
    ("Cy", "sin(", "1", "invalid", "in the integrand: the expression ends too early"),
]


def write(path, rows, delimiter=","):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=delimiter).writerows(rows)
    return path


def grade(source, output, *flags, expect=0):
    done = run_symint("grade", source, "--output", output, *flags)
    assert done.returncode == expect, done.stderr
    return done


def test_a_right_answer_that_jumps_keeps_its_mark_and_gets_a_hint(tmp_path):
    rows = [("Integrand", "Answer"), ("1/(5 + 3 cos x)", "atan(tan(x/2)/2)/2 + C")]
    grade(write(tmp_path / "class.csv", rows), output := tmp_path / "marks.csv")
    (row,) = csv.DictReader(output.open(encoding="utf-8"))
    assert row["symint_mark"] == "1"
    assert row["symint_hint"].startswith("the answer jumps at x = π, ")


def test_verdicts_hints_and_totals(tmp_path):
    source = write(tmp_path / "class.csv", [("Student", "Integrand", "Answer"), *(row[:3] for row in CLASS)])
    done = grade(source, output := tmp_path / "marks.csv")
    rows = list(csv.DictReader(output.open(encoding="utf-8")))
    assert [(row["symint_verdict"], row["symint_hint"]) for row in rows] == [row[3:] for row in CLASS]
    assert [row["symint_mark"] + row["symint_total"] for row in rows] == ["12", "12", "02", "11", "01", "01", "00"]
    assert rows[3]["Student"] == "'=Bo"
    assert done.stdout.splitlines()[1:] == ["Ana: 2 of 3", "=Bo: 1 of 3", "Cy: 0 of 1"]
    again = grade(source, output, "--json")
    assert "nothing to do" in again.stderr
    assert json.loads(again.stdout)["students"]["Ana"] == {"right": 2, "rows": 3}


def test_named_columns_decimal_commas_and_limits(tmp_path):
    rows = [("who", "f", "a", "b", "mine"), ("7", "x", "0", "1", "0,5"), ("7", "x", "", "", "0,5x^2 + c")]
    source = write(tmp_path / "class.csv", rows, delimiter=";")
    flags = ["--column", "f", "--lower-column", "a", "--upper-column", "b"]
    assert "--answer-column" in grade(source, tmp_path / "marks.jsonl", *flags, expect=2).stderr
    grade(source, tmp_path / "marks.jsonl", *flags, "--answer-column", "mine", "--student-column", "who")
    assert [(row["symint_hint"], row["symint_total"]) for row in records(tmp_path / "marks.jsonl")] == [(None, 2)] * 2


@pytest.mark.slow
def test_a_killed_run_resumes(tmp_path):
    rows = [
        (f"s{row % 7}", f"{row + 1} x cos x", f"{row + 1} x sin x + {row + row % 2} cos x + C") for row in range(300)
    ]
    source, output = write(tmp_path / "class.csv", [("name", "integrand", "answer"), *rows]), tmp_path / "marks.jsonl"
    with subprocess.Popen([*SYMINT, "grade", source, "--output", output]) as process:
        wait_until(lambda: saved_chunks(output))
        process.kill()
    assert "resuming" in grade(source, output).stderr
    assert [row["symint_mark"] for row in records(output)] == [0, 1] * 150


def test_a_job_that_was_begun_in_reading_order_resumes_in_that_order(tmp_path):
    """A new job takes each question's answers together. One in format 1 has saved its first rows as they came."""
    rows = [("name", "integrand", "answer"), *[("Ana", "2x", "x^2 + C"), ("Bo", "1", "0")] * 16]
    grade(source := write(tmp_path / "class.csv", rows), output := tmp_path / "marks.jsonl")
    assert [row["symint_mark"] for row in records(output)] == [1, 0] * 16

    output.unlink()
    stored = json.loads((journal := tmp_path / ".marks.jsonl.symint/job.json").read_text())
    begun = {name: stored[name] for name in ("format", "input", "options", "chunk_size")}
    journal.write_text(json.dumps(begun | {"version": 1, "replaces": []}))
    marks = [
        {"status": verdict, "verdict": verdict, "hint": "saved", "mark": mark}
        for verdict, mark in [("proved", 1), ("refuted", 0)] * 8
    ]
    (journal.parent / "results").mkdir()
    (journal.parent / "results/00000000.jsonl").write_text("".join(f"{json.dumps(mark)}\n" for mark in marks))
    grade(source, output)
    assert [row["symint_mark"] for row in records(output)] == [1, 0] * 16
    assert [row["symint_hint"] == "saved" for row in records(output)] == [True] * 16 + [False] * 16


def test_batch_says_that_it_does_not_mark(tmp_path):
    source = write(tmp_path / "class.csv", [("integrand", "answer"), ("x", "x^2")])
    done = run_symint("batch", source, "--output", tmp_path / "out.csv", "--using", "rules")
    assert "the column 'answer'" in done.stderr
    assert "symint grade" in done.stderr


HOSTILE = r"</code><script>alert(1)</script> \input{/etc/passwd} $x$ **b** [a](b) é"


def key(folder, ending):
    source = write(folder / "sheet.csv", [("integrand",), ("x^n*ln(x)",), (HOSTILE,), ("x^x",), ("1/x from 1 to 2",)])
    done = run_symint("batch", source, "-o", output := folder / f"key{ending}", "--steps", "--notation", "textbook")
    assert done.returncode == 0, done.stderr
    return output


def test_a_key_in_latex(tmp_path):
    text = (output := key(tmp_path, ".tex")).read_text()
    assert r"\int x^{n} \ln\left(x\right) \, dx = " in text
    assert r"+ C, \quad n \ne" in text
    assert r"\text{1. parts}" in text
    assert r"\textbackslash{}input\{/etc/passwd\} \$x\$" in text
    if shutil.which("pdflatex"):
        subprocess.run(["pdflatex", "-halt-on-error", output.name], cwd=tmp_path, check=True, capture_output=True)


def test_a_key_in_markdown(tmp_path):
    text = key(tmp_path, ".md").read_text(encoding="utf-8")
    assert "$; $u = \\ln\\left(x\\right)$" in text
    assert "*it has no elementary antiderivative*" in text
    assert not [markup for markup in ("<script>", "$x$", "**b**", "[a]") if markup in text]


@pytest.mark.slow
def test_a_key_in_html_needs_no_other_file(tmp_path):
    with sync_playwright() as playwright:
        page, asked = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page(), []
        page.on("request", lambda request: asked.append(request.url))
        page.goto(address := key(tmp_path, ".html").as_uri())
        assert page.locator("li code").text_content() == HOSTILE
        assert page.locator(".math .katex").count() == page.locator(".math").count() > 8
        assert [url for url in asked if not url.startswith("data:")] == [address]


def test_parquet_keeps_the_working_and_the_marks(tmp_path):
    source = write(tmp_path / "class.csv", [("integrand", "answer"), ("x cos x", "x sin x + cos x")])
    assert run_symint("batch", source, "-o", tmp_path / "steps.parquet", "--steps").returncode == 0
    (row,) = pq.read_table(tmp_path / "steps.parquet").to_pylist()
    assert (row["symint_steps"][0]["working"][1]["text"], row["symint_elementary"]) == ("u = x", True)
    grade(source, tmp_path / "marks.parquet")
    assert pq.read_table(tmp_path / "marks.parquet")["symint_total"].to_pylist() == [1]
