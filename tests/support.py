"""What many tests need: outside data, the command line, and random expressions."""

import csv
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import httpx
import pytest
from hypothesis import strategies as st

from symint import InputError
from symint.core.syntax.parser import parse
from tests.oracle import FUNCTIONS

ROOT = Path(__file__).parent.parent
DATA = ROOT.parent / "shared" / "data"
SYMINT = [sys.executable, "-m", "symint"]


def data_file(name):
    if not (DATA / name).exists():
        pytest.skip(f"the outside test data ({name}) is not beside this checkout")
    return DATA / name


def data_rows(name):
    with data_file(name).open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def run_symint(*arguments, **options):
    return subprocess.run([*SYMINT, *map(str, arguments)], capture_output=True, text=True, timeout=900, **options)


def wait_until(condition, seconds=60, pause=0.05):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(pause)
    return result


def answers(client, url):
    with suppress(httpx.TransportError):
        return client.get(url).status_code == 200


def _is_readable(text):
    try:
        parse(text)
    except InputError:
        return False
    return True


def texts(functions=(*FUNCTIONS, "Abs"), leaves=("x", "x", "x", "a", "2", "13", "(-3)", "(5/12)", "pi"), max_leaves=6):
    """Expressions as Python would read them."""

    def grow(inner):
        exponents = st.sampled_from(["2", "3", "-1", "-2", "1/2", "-3/2", "1/3", "a"])
        return st.one_of(
            st.builds("({} {} {})".format, inner, st.sampled_from("+-*/"), inner),
            st.builds("({})**({})".format, inner, exponents),
            st.builds("{}({})".format, st.sampled_from(functions), inner),
        )

    return st.recursive(st.sampled_from(leaves), grow, max_leaves=max_leaves).filter(_is_readable)
