"""`import`, `evaluate`, `batch`, `--exclude` and `--from` on the same files: each reads the same problems."""

import csv
import json
import re

import pytest
from click.testing import CliRunner

from symint import InputError
from symint.cli.main import commands
from symint.core.syntax.parser import parse
from symint.core.syntax.printing import to_text
from symint.jobs.spreadsheets.table import Wanted
from symint.learning.analysis.questions import read_examination
from symint.learning.corpus.storage import read_pairs

QUICKLY = ("--using", "rules", "--timeout", 20)
FILES = {
    "suite.m": "(* two *)\n{Cos[x], x, 1, Sin[x]}\n{E^x,\n x, 1, If[$VersionNumber>=8, E^x, 0]}\n",
    "suite.mac": "lst: '[\n[cos(x),x,1,sin(x)],\n[%e^x,x,1,%e^x]]$\n",
    "maple.txt": "lst:=[\n# two\n[cos(x),x,1,sin(x)],\n[exp(x),x,1,exp(x)]]:\n",
    "prim_fwd.test": "2|sub Y' cos x\tsin x\n1|sub Y' exp x\texp x\n",
    "bare.txt": "mul INT+ 1 cos x\tsin x\nexp x\texp x\n",
    "table.csv": "Expression;Antiderivative\nmul INT+ 1 cos x;sin x\nexp(x);exp(x)\n",
}
DAMAGED = (
    "{Cos[x], x, 1, Sin[x]}\n{x, x, 1, Foo[x]}\n{Foo[x], x, 1, x}\n{Foo[2 x], x, 1, x}\n{Sin[x, x, 1, x}\n"
    "{1, x, 0, Unintegrable[1, x]}\n"
)
UNKNOWN = {"unknown function 'Foo'": 2, "the row's brackets do not match": 1}


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *arguments: CliRunner().invoke(commands, list(map(str, arguments)), catch_exceptions=False)


def rows_of(path):
    with path.open(encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize("name", FILES)
def test_every_command_reads_the_same_problems(run, tmp_path, name):
    (tmp_path / name).write_text(FILES[name])
    assert "2 problems; 0 could not" in run("import", name, "--output", "imported.csv").stdout
    for source in (name, "imported.csv"):
        scores = json.loads(run("evaluate", source, "--engine-only", "--answered", "--json", *QUICKLY).stdout)
        assert (scores["whole"]["solved"], scores["rows_in_file"], scores["dropped_rows"]) == (2, 2, {})
        run("batch", source, "--output", "answers.csv", "--overwrite", *QUICKLY)
        assert [row["symint_antiderivative"] for row in rows_of(tmp_path / "answers.csv")] == ["sin(x)", "exp(x)"]
    assert "pairs: 2 train" in run("generate", "--from", name, "--output", "c", "--no-ray", "--test-share", 0).stdout
    done = run("generate", "--max-factors", 1, "--exclude", name, "--output", "c", "--no-ray", "--test-share", 0)
    assert "2 excluded" in done.stdout and "all 2 rows were read" in done.stderr
    assert not {"cos(x)", "exp(x)"} & {pair.integrand for pair in read_pairs(tmp_path / "c", "train")}


def test_an_unknown_function_stays_one_in_every_command(run, tmp_path):
    (tmp_path / "a.mac").write_text(
        "[F(x)*g,x,0,CannotIntegrate(F(x)*g,x)]\n[diff(f(x),x)*g,x,1,g*f(x)]\n[F*g,x,1,F*g*x]"
    )
    run("import", "a.mac", "--output", "a.csv")
    imported = [(row["integrand"], row["unknown_functions"]) for row in rows_of(tmp_path / "a.csv")]
    assert (imported[0], imported[2]) == (("F(x)*g", "F"), ("F*g", ""))
    for source in ("a.mac", "a.csv"):
        run("batch", source, "--output", "out.csv", "--overwrite", *QUICKLY)
        assert [row["symint_status"] for row in rows_of(tmp_path / "out.csv")] == ["not_found", "solved", "solved"]
        scores = json.loads(run("evaluate", source, "--engine-only", "--json", *QUICKLY).stdout)
        assert (scores["whole"]["outcomes"], scores["dropped_answers"]) == ({"not_found": 1, "solved": 2}, {})
    scores = json.loads(run("evaluate", "a.csv", "--predictions", "antiderivative", "--json").stdout)
    assert scores["outcomes"] == {"not_found": 1, "solved": 2}
    run("batch", "a.csv", "--output", "key.md", *QUICKLY)
    assert r"\int F\left(x\right) g" in (tmp_path / "key.md").read_text()
    done = run("generate", "--from", "a.mac", "--output", "c", "--no-ray")
    assert "dropped: 2 with an unknown function" in done.stdout


def test_import_counts_and_lists_what_it_leaves_out(run, tmp_path):
    (tmp_path / "a.m").write_text(DAMAGED)
    done = run("import", "a.m", "--output", "a.csv", "--rejected", "lost.csv")
    assert done.stdout.splitlines() == [
        "a.csv: 3 problems; 3 could not be read",
        "  2: unknown function 'Foo'",
        "  1: the row's brackets do not match",
        "1 of them have an answer; 1 answers could not be read",
        "  1: unknown function 'Foo'",
    ]
    lost = [(row["kind"], row["place"]) for row in rows_of(tmp_path / "lost.csv")]
    assert lost == [("answer", "a.m, line 2"), *(("row", f"a.m, line {line}") for line in (3, 4, 5))]


def test_evaluate_prints_and_stores_what_it_leaves_out(run, tmp_path):
    (tmp_path / "a.m").write_text(DAMAGED)
    done = run("evaluate", "a.m", "--engine-only", "--answered", "--report", "report", *QUICKLY)
    assert "2 problems, of 6 rows" in done.stdout and "33.3% of the rows" in done.stdout
    assert (tmp_path / "report" / "suite.md").read_text() == done.stdout
    stored = json.loads((tmp_path / "report" / "suite.json").read_text())
    assert stored["dropped_rows"] == UNKNOWN | {"no reference answer (--answered)": 1}
    assert (stored["rows"], stored["dropped_answers"]) == (2, {"unknown function 'Foo'": 1})


def test_the_other_commands_lose_no_row_that_cannot_be_read(run, tmp_path):
    (tmp_path / "a.m").write_text(DAMAGED)
    assert "3 solved, 3 invalid" in run("batch", "a.m", "--output", "out.csv", *QUICKLY).stdout
    done = run("generate", "--from", "a.m", "--output", "c", "--no-ray")
    assert "dropped: 4 unreadable, 1 without an answer" in done.stdout
    with pytest.raises(InputError, match=r"line 3: unknown function 'Foo'; 3 of 6 rows"):
        run("generate", "--exclude", "a.m", "--output", "d", "--no-ray")


def test_evaluate_scores_every_line_of_bare_prefix_text(run, tmp_path):
    (tmp_path / "a.txt").write_text("cos x\n" + "".join(f"mul INT+ {' '.join(str(n))} x\n" for n in range(2, 21)))
    scores = json.loads(run("evaluate", "a.txt", "--engine-only", "--json", *QUICKLY).stdout)
    assert (scores["rows"], scores["whole"]["solved"]) == (20, 20)


def test_a_sample_and_an_unreadable_value_are_counted(run, tmp_path):
    (tmp_path / "a.csv").write_text("integrand,lower,upper,value\n" + "x,0,1,1/2 +\n" * 3)
    run("import", "a.csv", "--output", "b.csv")
    scores = json.loads(run("evaluate", "b.csv", "--rows", 2, "--answered", "--json", *QUICKLY).stdout)
    assert (scores["settled"], scores["dropped_rows"]) == (2, {"not in the sample (--rows)": 1})
    assert scores["dropped_answers"] == {"the expression ends too early": 2}


def test_a_folder_of_suites_is_imported_without_its_notes(run, tmp_path):
    (folder := tmp_path / "suite" / "1 Algebraic").mkdir(parents=True)
    (folder / "1.2 Powers.m").write_text(FILES["suite.m"])
    (folder / "1.10 More.txt").write_text(FILES["maple.txt"])
    (folder / "index.m").write_text("(* nothing yet *)")
    (folder / "notes.txt").write_text("some notes")
    done = run("import", "suite", "--output", "a.csv")
    assert [row["id"] for row in rows_of(tmp_path / "a.csv")] == ["1.2-2", "1.2-3", "1.10-3", "1.10-4"]
    assert "notes.txt was left out" in done.stderr and "index.m holds no integrands" in done.stderr


def test_a_file_in_another_encoding_is_read_once_that_is_named(run, tmp_path):
    (tmp_path / "a.m").write_text("(* Интегралы *)\n{x, x, 1, x^2/2}", encoding="cp1251")
    assert "1 problems" in run("import", "a.m", "--output", "a.csv", "--encoding", "cp1251").stdout
    assert "1 problems" in run("evaluate", "a.m", "--engine-only", "--encoding", "cp1251", *QUICKLY).stdout


def test_import_never_replaces_its_input(run, tmp_path):
    (tmp_path / "a.csv").write_text("integrand\nx\n")
    with pytest.raises(InputError, match="different files"):
        run("import", "a.csv", "--output", "a.csv", "--overwrite")


def imported_pairs(run, tmp_path, name, *options):
    run("generate", "--from", name, "--output", "c", "--no-ray", "--test-share", 0, *options)
    return {pair.integrand: pair.antiderivative for pair in read_pairs(tmp_path / "c", "train")}


def questions_of(name):
    return read_examination(name, Wanted(), None, answered=False, rows=None, seed=0).questions


def test_cbrt_beside_a_principal_root_is_the_principal_root(run, tmp_path):
    text = (
        "integrand;antiderivative\nx^(-2/3)/3;cbrt(x)\n-sin(x)/(3*cos(x)^(2/3));cbrt(cos(x))\n"
        "x^(-2/3)/3 + 4*cbrt(x)/3;cbrt(x)^2/cbrt(x) + x*cbrt(x)\n"
    )
    (tmp_path / "real.csv").write_text(text)
    (tmp_path / "power.csv").write_text(re.sub(r"cbrt\((x|cos\(x\))\)", r"(\1^(1/3))", text))
    pairs = imported_pairs(run, tmp_path, "real.csv")
    assert pairs == imported_pairs(run, tmp_path, "power.csv") and pairs["1/(3*x**(2/3))"] == "x**(1/3)"
    real, power = ([question.reference for question in questions_of(name)] for name in ("real.csv", "power.csv"))
    assert real == power


def test_a_real_root_that_the_integrand_needs_is_kept(run, tmp_path):
    (tmp_path / "a.csv").write_text("integrand,antiderivative\n1/(3*cbrt(x-1)^2),cbrt(x-1)\n")
    assert list(imported_pairs(run, tmp_path, "a.csv").values()) == ["real_root(x - 1, 3)"]
    assert questions_of("a.csv")[0].reference is parse("cbrt(x-1)")


def test_an_excluded_problem_is_excluded_in_each_of_its_forms(run, tmp_path):
    (tmp_path / "out.csv").write_text("integrand,answer\ncbrt(x-1),\nb+a*x,\ny,x*y\n")
    (tmp_path / "in.csv").write_text(
        "integrand,answer\n(x-1)^(1/3),3*(x-1)^(4/3)/4\na+b*x,a*x+b*x^2/2\ny,x*y\n\\int t x dt,t^2 x/2\n"
    )
    assert imported_pairs(run, tmp_path, "in.csv", "--exclude", "out.csv") == {"x*n": "x**2*n/2"}


def test_generate_takes_an_encoding_for_the_files_that_are_not_in_unicode(run, tmp_path):
    (tmp_path / "in.m").write_text("(* Интегралы *)\n{x, x, 1, x^2/2}\n{x^2, x, 1, x^3/3}", encoding="cp1251")
    (tmp_path / "out.txt").write_text("x²", encoding="utf-8")
    assert imported_pairs(run, tmp_path, "in.m", "--exclude", "out.txt", "--encoding", "cp1251") == {"x": "x**2/2"}


def test_a_caption_is_not_integrated(run, tmp_path):
    (tmp_path / "a.csv").write_text("integrand,marks\nPart A,\nxsinx,1\nalpha,1\nN/A,\n1*mass,1\nTotal,3\n")
    run("batch", "a.csv", "--output", "out.csv", "--variable", "x", *QUICKLY)
    statuses = [row["symint_status"] for row in rows_of(tmp_path / "out.csv")]
    assert statuses == ["invalid", "solved", "solved", "invalid", "solved", "invalid"]


@pytest.mark.parametrize(
    ("name", "text", "integrands"),
    [
        ("a.mac", "[1.5b0*x,x]\n[2d-1*b0*x,x]", ["3*x/2", "b0*x/5"]),
        ("a.txt", "add x x/2\npow x 1/2\nmul 2 cbrt x\npow (x, 3)", ["sqrt(x)", "2*x**(1/3)", "x**3"]),
    ],
)
def test_numbers_and_prefix_words_are_not_read_as_products(run, tmp_path, name, text, integrands):
    (tmp_path / name).write_text(text)
    assert [to_text(question.integrand) for question in questions_of(name)] == integrands
