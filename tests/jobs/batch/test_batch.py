import csv
import json
import os
import resource
import shlex
import subprocess
from datetime import date

import openpyxl
import pexpect
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import symint
from tests.jobs.batch.support import POISON, crashing_on_poison, records, saved_chunks
from tests.support import SYMINT, run_symint, wait_until

EASY = "x*cos(x) + sin(x)"
SHEET = f"No,Integrand,variable,Note,Note\n007,{EASY},,=1+1, padded \n2,t*cos(t) + sin(t),t,-5,\n3,sin(,,@a,é\n"


def batch(source, output, *options, expect=0, **more):
    done = run_symint("batch", source, "--output", output, "--using", "models", *options, **more)
    assert (done.returncode, "Traceback" in done.stderr) == (expect, False), done.stderr
    return done


@pytest.fixture
def sheet(tmp_path):
    (tmp_path / "in.csv").write_text(SHEET)
    return tmp_path / "in.csv"


def test_each_row_is_the_users_cells_and_then_the_librarys_result(sheet, tmp_path):
    done = batch(sheet, tmp_path / "out.jsonl")
    rows = records(tmp_path / "out.jsonl")
    assert [list(row.values())[:5] for row in rows] == list(csv.reader(sheet.read_text().splitlines()))[1:]
    expected = symint.integrate_many([row["Integrand"] for row in rows], using=["models"])
    for row, result in zip(rows, expected, strict=True):
        ours = {name.removeprefix("symint_"): value for name, value in list(row.items())[5:]}
        assert ours == result.to_dict() | {"seconds": ours["seconds"]}
    assert "3 rows" in done.stdout and "2 solved, 1 invalid" in done.stdout


@pytest.mark.slow
def test_no_cell_is_a_formula_and_the_answers_read_back(tmp_path):
    (tmp_path / "in.csv").write_text("integrand,=note\n-cos(x) + x*sin(x),=1+1\n-exp(x) - x*exp(x),-5\n")
    batch(tmp_path / "in.csv", tmp_path / "out.csv", "--using", "sympy")
    header, *rows = csv.reader((tmp_path / "out.csv").read_text().splitlines())
    assert [cell for row in (header, *rows) for cell in row if cell.startswith(tuple("=+-@"))] == ["-5"]
    row = dict(zip(header, rows[1], strict=True))
    assert symint.verify(row["symint_integrand"], row["symint_antiderivative"])
    assert symint.verify(row["symint_integrand"], row["symint_latex"])

    batch(tmp_path / "out.csv", tmp_path / "again.xlsx", "--using", "sympy")
    cells = list(openpyxl.load_workbook(tmp_path / "again.xlsx").active.iter_rows())
    assert "f" not in {cell.data_type for row in cells for cell in row}
    again = {name.value: cell.value for name, cell in zip(cells[0], cells[2], strict=True)}
    assert (again["symint_antiderivative"], again["input_symint_status"]) == ("-x*exp(x)", "solved")


def test_types_are_kept(tmp_path):
    own = {"id": pa.array([1, None], pa.int8()), "due": [date(2027, 1, 2), None], "tags": [["a"], []]}
    table = pa.table(own | {"integrand": [EASY, None]})
    pq.write_table(table, tmp_path / "in.parquet")
    batch(tmp_path / "in.parquet", tmp_path / "out.parquet")
    written = pq.read_table(tmp_path / "out.parquet")
    assert written.select(table.column_names).to_pylist() == table.to_pylist()
    assert (written.schema.types[0], written["symint_status"].to_pylist()) == (pa.int8(), ["solved", "invalid"])


@pytest.mark.slow
@pytest.mark.parametrize("name", ["out.csv", "out.xlsx", "out.json", "out.parquet"])
def test_awkward_cells_stop_no_format(tmp_path, name):
    cells = ["\ud800", "\x01", "x" * 40_000, 10**30, 1.5, {"a": [1]}, float("nan")]
    (tmp_path / "in.jsonl").write_text("\n".join(json.dumps({"integrand": cell, "other": cell}) for cell in cells))
    batch(tmp_path / "in.jsonl", tmp_path / name, "--beam", 1)
    again = batch(tmp_path / name, tmp_path / "again.jsonl", "--beam", 1, "--json")
    assert json.loads(again.stdout)["rows"] == len(cells)


def test_a_folder_into_shards(tmp_path):
    (folder := tmp_path / "in").mkdir()
    for name, content in {"10.txt": EASY, "2.csv": "id,expr\n7,x^\n", "3.csv": "", "a.pdf": "", ".x": ""}.items():
        (folder / name).write_text(content)
    done = batch(folder.as_uri(), tmp_path / "out")
    rows = pq.read_table(tmp_path / "out", columns=["id", "symint_row", "symint_file", "symint_status"]).to_pylist()
    assert [list(row.values()) for row in rows] == [["7", 1, "2.csv", "invalid"], [None, 2, "10.txt", "solved"]]
    assert "a.pdf was left out" in done.stderr and "3.csv is empty" in done.stderr


def test_times_that_python_cannot_hold_are_kept(tmp_path):
    own = {"far": pa.array([400_000_000_000_000, None], pa.timestamp("ms")), "fine": pa.array([1, 2], pa.time64("ns"))}
    pq.write_table(table := pa.table(own | {"integrand": [EASY, EASY]}), tmp_path / "in.parquet")
    batch(tmp_path / "in.parquet", tmp_path / "out.parquet")
    assert pq.read_table(tmp_path / "out.parquet").select(table.column_names) == table
    batch(tmp_path / "in.parquet", tmp_path / "out.jsonl")
    assert list(records(tmp_path / "out.jsonl")[0].values())[:2] == ["14645-06-30 15:06:40.000", "00:00:00.000000001"]


def test_xlsx_cells_are_what_excel_can_show(tmp_path):
    texts = ["col_x0041_name", "_x000D_", "a\r\nb"]
    table = {
        "integrand": [EASY] * 4,
        "text": [*texts, "😀" * 20_000],
        "day": [date(1899, 1, 2), *[date(1950, 1, 2)] * 3],
    }
    pq.write_table(pa.table(table), tmp_path / "in.parquet")
    batch(tmp_path / "in.parquet", tmp_path / "out.xlsx")
    _, stored, days = list(openpyxl.load_workbook(tmp_path / "out.xlsx").active.iter_cols(values_only=True))[:3]
    assert stored[1:4] == ("col_x005F_x0041_name", "_x005F_x000D_", "a_x000D_\nb")
    assert (len(stored[4].encode("utf-16-le")) <= 2 * 32_767, "[cut" in stored[4]) == (True, True)
    assert (days[1], days[2].year) == ("1899-01-02", 1950)
    batch(tmp_path / "out.xlsx", tmp_path / "again.jsonl")
    assert [row["text"] for row in records(tmp_path / "again.jsonl")[:3]] == texts


def test_a_console_that_lacks_the_names_letters(sheet, tmp_path):
    done = batch(sheet, tmp_path / "答.csv", env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert "\\u7b54.csv" in done.stdout


def test_a_terminal_shows_a_bar(sheet, tmp_path):
    shown, status = pexpect.run(shlex.join([*SYMINT, "batch", str(sheet), "-o", str(tmp_path / "o.csv")]), 120, True)
    assert (status, b"3/3" in shown) == (0, True)


def test_standard_input_and_the_options(tmp_path):
    batch("-", tmp_path / "out.jsonl", "--variable", "t", "--strategy", "all", input="n*t*cos(t) + n*sin(t)\n")
    (row,) = records(tmp_path / "out.jsonl")
    assert (row["symint_antiderivative"], len(row["symint_candidates"])) == ("n*t*sin(t)", 8)


@pytest.mark.parametrize(
    ("output", "options", "cause"),
    [
        ("in.csv", ["--overwrite"], "would replace"),
        (".", ["--overwrite"], "would replace"),
        ("out.pdf", [], "must end in"),
        ("in.csv/out.csv", [], "is a file"),
        ("out.csv", ["--column", "task"], "no column 'task'"),
        ("out.csv", ["--variable", "sin"], "cannot name a variable"),
        ("out.csv", ["--no-ray", "--max-workers", 2], "does not go with"),
    ],
)
def test_refusals_leave_everything_as_it_was(sheet, tmp_path, output, options, cause):
    before = sheet.read_bytes()
    assert cause in batch(sheet, tmp_path / output, *options, expect=2).stderr
    assert (list(tmp_path.iterdir()), sheet.read_bytes()) == ([sheet], before)


@pytest.mark.slow
def test_more_rows_than_xlsx_holds_is_an_error_before_the_work(tmp_path):
    assert "1,048,576 rows" in batch("-", tmp_path / "out.xlsx", input="x\n" * 2**20, expect=2).stderr


@pytest.mark.slow
def test_an_output_is_replaced_only_on_request(sheet, tmp_path):
    output = tmp_path / "out.csv"
    batch(sheet, output)
    assert "up to date" in batch(sheet, output).stderr
    assert "--timeout was 5.0" in batch(sheet, output, "--timeout", 2, expect=2).stderr
    sheet.write_text(f"{SHEET}4,x,,,\n")
    assert "input has changed" in batch(sheet, output, expect=2).stderr
    assert "4 rows" in batch(sheet, output, "--overwrite").stdout
    output.write_text("my own edits")
    assert "--overwrite" in batch(sheet, output, expect=2).stderr
    assert output.read_text() == "my own edits"


@pytest.mark.slow
def test_a_file_that_appears_during_the_run_is_kept_and_so_are_the_results(tmp_path):
    source, output = tmp_path / "in.txt", tmp_path / "out.jsonl"
    source.write_text(f"{EASY}\n" * 300)
    (tmp_path / "out.1.jsonl").write_text("older")
    command = [*SYMINT, "batch", source, "--output", output, "--using", "models", "--strategy", "all"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        wait_until(lambda: saved_chunks(output))
        output.write_text("mine")
        assert "the results are in" in process.communicate()[1]
    assert (process.returncode, output.read_text(), (tmp_path / "out.1.jsonl").read_text()) == (2, "mine", "older")
    assert len(records(tmp_path / "out.2.jsonl")) == 300
    output.unlink()
    assert json.loads(batch(source, output, "--strategy", "all", "--json").stdout)["resumed"] == 300


@pytest.mark.slow
def test_a_full_disk_and_a_kill_lose_no_finished_work(tmp_path):
    source, output = tmp_path / "in.csv", tmp_path / "out.jsonl"
    source.write_text("id,integrand\n" + "".join(f"{row},{EASY}\n" for row in range(1000)))
    command = [*SYMINT, "batch", source, "--output", output, "--using", "models", "--strategy", "all"]
    with subprocess.Popen(command) as process:
        wait_until(lambda: saved_chunks(output))
        assert "another symint batch" in batch(source, output, "--strategy", "all", expect=2).stderr
        process.kill()
    saved = saved_chunks(output)

    def fill_the_disk():  # for any file as large as the output
        resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, 200_000))

    assert (
        "same command resumes" in batch(source, output, "--strategy", "all", preexec_fn=fill_the_disk, expect=3).stderr
    )
    assert saved.items() < saved_chunks(output).items() and not output.exists()
    assert json.loads(batch(source, output, "--strategy", "all", "--json").stdout)["resumed"] == 1000
    assert [row["id"] for row in records(output)] == list(map(str, range(1000)))


@pytest.mark.slow
def test_a_row_that_keeps_killing_the_process_is_an_error_at_last(tmp_path):
    (tmp_path / "in.txt").write_text(f"{EASY}\n{POISON}\n{EASY}\n")
    environment = os.environ | crashing_on_poison(tmp_path)
    for status in (9, 9, 9, 9, 0):
        batch(tmp_path / "in.txt", tmp_path / "out.jsonl", env=environment, expect=status)
    assert [row["symint_status"] for row in records(tmp_path / "out.jsonl")] == ["solved", "error", "solved"]
