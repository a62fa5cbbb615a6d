import multiprocessing
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

import symint
from tests import oracle
from tests.support import wait_until

HANGS_SYMPY = "sin(x)^7*exp(x)*sqrt(tan(x) + x^3)/log(x + cos(x))"
SYMPY = {"using": ["sympy"], "timeout": 60}


def busy(processes):
    def seconds(process):
        try:
            return sum(process.cpu_times()[:2])
        except psutil.NoSuchProcess:
            return 0

    before = [seconds(process) for process in processes]
    time.sleep(0.4)
    return [process for process, spent in zip(processes, before, strict=True) if seconds(process) > spent + 0.05]


def descendants():
    return psutil.Process().children(recursive=True)


def test_what_no_model_solves_goes_to_sympy():
    result = symint.integrate("x e^x", using=["models", "sympy"], timeout=60)
    assert (result.antiderivative, result.source, result.verification) == ("(x - 1)*exp(x)", "sympy", "proved")
    assert {candidate["verdict"] for candidate in result.candidates} == {"refuted"}


@pytest.mark.parametrize(
    ("integrand", "variable", "conditions"),
    [("x**n", "x", ["n != -1"]), ("Abs(x)", "x", []), ("1/(x**2 + t**2)", "t", ["x != 0"]), ("Abs(a)*x", "x", [])],
)
def test_answers_carry_their_conditions(integrand, variable, conditions):
    result = symint.integrate(integrand, variable, **SYMPY)
    assert result.conditions == conditions
    parameters = dict.fromkeys({"a", "n", "x"} - {variable}, -1.7)
    assert oracle.is_antiderivative(integrand, result.antiderivative, variable, **parameters)


def test_a_notebook_shows_the_conditions():
    assert symint.integrate("x^n", **SYMPY)._repr_latex_() == r"$\displaystyle \frac{x^{n + 1}}{n + 1}, \quad n \ne -1$"


def test_sympys_steps_against_jumps_are_kept():
    result = symint.integrate("1/(5 + 3*cos(x))", **SYMPY)
    assert "floor" in result.antiderivative
    assert [each["message"] for each in result.warnings] == [
        "the answer is undefined at x = 3.14159, where its pieces meet"  # it does not jump, but tan(x/2) has a pole
    ]


@pytest.mark.parametrize(("integrand", "name"), [("exp(-x^2)", "erf"), ("1/(x^5 - x + 1)", "RootSum")])
def test_its_special_functions_are_checked(integrand, name):
    assert name in symint.integrate(integrand, **SYMPY).antiderivative


def test_zero_integrates_to_zero():
    assert symint.integrate("0", timeout=60).antiderivative == "0"


def test_assumptions_reach_sympy():
    assert symint.integrate("sqrt(t^2)", assume=["t > 0"], **SYMPY).antiderivative == "t**2/2"


def test_an_answer_that_cannot_be_checked_is_withheld():
    result = symint.integrate("sqrt(1 + x^7)", **SYMPY)
    assert (result.status, result.antiderivative) == ("not_found", None)
    assert "exp_polar" in result.warnings[0]["message"]


def test_the_deadline_kills_the_work_from_any_thread():
    with ThreadPoolExecutor(2) as pool:
        hung = pool.submit(symint.integrate, HANGS_SYMPY, timeout=1)
        assert pool.submit(symint.integrate, "x^3", **SYMPY).result().antiderivative == "x**4/4"
        assert hung.result().status == "timeout"
    assert not busy(descendants())
    assert symint.integrate("x^4", **SYMPY).antiderivative == "x**5/5"


def test_a_timeout_spoils_no_other_row():
    results = symint.integrate_many([HANGS_SYMPY, "x^2", HANGS_SYMPY, "x^3"], using=["sympy"], timeout=1)
    assert [result.antiderivative or result.status for result in results] == ["timeout", "x**3/3", "timeout", "x**4/4"]


def test_survives_its_workers_being_killed():
    symint.integrate("x^2", **SYMPY)
    commands = {
        process: process.as_dict(["cmdline"])["cmdline"] or () for process in descendants()
    }  # zombies have none
    workers = [process for process, command in commands.items() if "last_resort" in " ".join(command)]
    for process in workers:
        process.kill()
    wait_until(lambda: not [process for process in descendants() if process in workers])
    assert symint.integrate("x^3", **SYMPY).antiderivative == "x**4/4"


def cube(_):
    return symint.integrate("x^2", **SYMPY).antiderivative


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_works_in_forked_daemon_processes():
    cube(None)
    with multiprocessing.get_context("fork").Pool(2) as pool:
        assert pool.map(cube, range(4)) == ["x**3/3"] * 4


@pytest.mark.slow
def test_works_from_a_script_without_a_main_guard_and_from_an_event_loop(tmp_path):
    (tmp_path / "script.py").write_text(
        "import asyncio, symint\n"
        "async def cell(): return symint.integrate('x^2', using='sympy', timeout=60).antiderivative\n"
        "print(asyncio.run(cell()))\n"
    )
    done = subprocess.run([sys.executable, "script.py"], cwd=tmp_path, capture_output=True, text=True, timeout=120)
    assert (done.stdout, done.stderr) == ("x**3/3\n", "")


@pytest.mark.slow
def test_a_killed_caller_leaves_nothing_behind():
    caller = psutil.Popen([sys.executable, "-c", f"import symint; symint.integrate({HANGS_SYMPY!r}, **{SYMPY})"])
    wait_until(lambda: len(caller.children(recursive=True)) == 2 and busy(caller.children(recursive=True)))
    left = caller.children(recursive=True)
    caller.kill()
    caller.wait()
    _, alive = psutil.wait_procs(left, timeout=10)
    assert [process for process in alive if process.status() != psutil.STATUS_ZOMBIE] == []
