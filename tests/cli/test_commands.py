import json

import pytest

from symint.models.variants import VARIANTS
from tests.support import run_symint


@pytest.mark.parametrize(
    ("arguments", "status", "output"),
    [
        (["integrate", "sec(x)^2"], 0, "tan(x)\n"),
        (["integrate", "-sin(x)"], 0, "cos(x)\n"),
        (["integrate", "--latex", "--", "-sin(x)"], 0, "\\cos\\left(x\\right)\n"),
        (["integrate", "a*cos(t)", "--variable", "t", "--using", "models,sympy", "--beam", "2"], 0, "a*sin(t)\n"),
        (["integrate", "x^n", "--timeout", "60"], 0, "x**(n + 1)/(n + 1)\nprovided that n != -1\n"),
        (["integrate", "atan(x)", "--using", "models"], 1, ""),
        (["verify", "-sinh(x)", "-cosh(x)"], 0, "proved\n"),
        (["verify", "Abs(a*x)", "a*x^2/2", "--assume", "x > 0, a > 0"], 0, "proved\n"),
        (["verify", "x", "x"], 1, "refuted at x = 0.729248046875\n"),
    ],
)
def test_results_and_exit_status(arguments, status, output):
    done = run_symint(*arguments)
    assert (done.returncode, done.stdout) == (status, output), done.stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["integrate", "sin(x"], "never closed (column 4)\n  sin(x\n     ^"),
        (["integrate", ""], "empty"),
        (["integrate", "1/0"], "division by zero"),
        (["integrate", "9**9**9**9"], "1,000 digits"),
        (["integrate", "--jsno"], "No such option"),
        (["integrate", "x", "0", "1"], "extra argument"),
        (["integrate", "x", "--beam", "0"], "beam must be"),
        (["verify", "x", "x^"], "in the candidate"),
        (["models", "--models", "nowhere"], "neither a shipped set"),
    ],
)
def test_bad_input_is_explained(arguments, cause):
    done = run_symint(*arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr
    assert "Traceback" not in done.stderr


def test_json_is_printed_for_bad_input_too():
    for arguments in (["integrate", "sin(x"], ["verify", "sin(x", "x"]):
        done = run_symint(*arguments, "--json")
        assert (done.returncode, json.loads(done.stdout)["error"]["column"]) == (2, 4)


def test_verify_gives_a_line_to_each_of_several_answers():
    flags = ["--from", 0, "--to", 1, "--convention", "textbook", "--no-hints", "--answers", "-"]
    done = run_symint("verify", "x^2", "-1/3", *flags, input="0.333\r\n\n1/3\n\n")
    verdicts = [line.partition(";")[0] for line in done.stdout.splitlines()]
    assert (done.returncode, verdicts) == (1, ["refuted", "rounded", "undecided", "proved"])


def test_verify_as_json():
    record = json.loads(run_symint("verify", "1/x", "log(x)", "--json").stdout)
    assert (record["verdict"], record["accepted"], record["warnings"][0]["code"]) == ("proved", True, "not_real")


def test_warnings_go_to_stderr():
    done = run_symint("integrate", "1/x", "--using", "models")
    assert done.stdout == "log(x)\n"
    assert "not real" in done.stderr


def test_steps_name_the_model():
    assert "lstm-string-polish" in run_symint("integrate", "cos(x)", "--steps", "--using", "models").stdout


def test_models_lists_every_card():
    rows = run_symint("models").stdout.splitlines()[1:]
    listed = [(row.partition("@")[0], row.split()[1]) for row in rows]
    assert listed == [(model_set, name) for model_set in ("general", "paper") for name in VARIANTS]


def test_steps_show_the_derivation():
    lines = run_symint("integrate", "t*cos(t)", "--steps").stdout.splitlines()
    assert lines[1:3] == ["1. parts", "   Integral(t*cos(t), t) = t*sin(t) - Integral(sin(t), t)"]
    assert lines[-1] == "t*sin(t) + cos(t)"
