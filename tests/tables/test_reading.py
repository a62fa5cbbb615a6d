import pytest

from symint import InputError
from symint.tables.reading import read_rows

CLEAN = 'id,integrand,variable\n1,sin(x),\n2,"log(t, 2)",t\n'


def read(tmp_path, content):
    (tmp_path / "problems.csv").write_bytes(content)
    rows = read_rows(tmp_path / "problems.csv", ["integrand"])
    return [row.fault or (row.cells["integrand"], row.cells.get("variable") or None) for row in rows]


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode(),
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.replace("\n", "\r").encode(),
        f"Übungen, Blatt 3\n\n{CLEAN}\n,,\n".encode("cp1252"),
        b"ID;Integrand ;Variable\n1;sin(x);\n2;log(t, 2);t\n",
        b"variable\tintegrand\n\tsin(x)\nt\tlog(t, 2)",
    ],
)
def test_files_as_people_save_them(tmp_path, content):
    assert read(tmp_path, content) == [("sin(x)", None), ("log(t, 2)", "t")]


def test_one_integrand_a_line(tmp_path):
    assert read(tmp_path, b"sin(x)\n\n log(x, 2) \n") == [("sin(x)", None), ("log(x, 2)", None)]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b'id,integrand\n1,"sin(x)\n2,x\n', "line 3"),
        (b"integrand,integrand\nx,x\n", "and has 2"),
        (b"PK\x03\x04\x00\x00", "neither text"),
    ],
)
def test_refuses_what_it_would_misread(tmp_path, content, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, content)


def test_a_row_with_stray_cells_is_a_fault_of_its_own(tmp_path):
    fault, row = read(tmp_path, b"id,integrand\n1,log(x, 2)\n2,x\n")
    assert (fault.startswith("more cells"), row) == (True, ("x", None))
