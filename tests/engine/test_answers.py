"""How `verify` and `verify_many` read and judge people's answers."""

import random
from pathlib import Path

import pytest
import sympy

import symint
from tests.support import data_rows


def problems():
    """Returns each problem of answers.txt with its answers and their marks."""
    found = {}
    for line in Path(__file__).with_name("answers.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("∫"):
            answers = found.setdefault(line[2:], {})
        elif line[:1] in ("+", "-"):
            answers[line[2:].replace("⏎", "\n")] = line[0] == "+"
    return found


PROBLEMS = problems()


def arguments(problem):
    integrand, *ends = problem.split("; ")
    return integrand, ("x", *ends) if ends else None


def textbook(integrand, answer, *limits, **options):
    return symint.verify(integrand, answer, *limits, convention="textbook", timeout=60, **options)


@pytest.mark.parametrize("problem", PROBLEMS)
def test_each_answer_gets_its_mark(problem):
    (integrand, limits), marks = arguments(problem), PROBLEMS[problem]
    found = symint.verify_many(integrand, list(marks), limits, convention="textbook", hints=False, timeout=60)
    assert {answer: each.accepted for answer, each in zip(marks, found, strict=True)} == marks
    assert not [each.error for each in found if each.error and each.error["code"] == "internal"]


def test_the_marks_of_the_outside_file():
    for row in data_rows("marks.csv"):
        found = textbook(row["integrand"], row["answer"], ("x", row["lower"], row["upper"]) if row["lower"] else None)
        assert found.accepted == (row["mark"] == "1"), row
        assert found.accepted or found.hint, row


@pytest.mark.parametrize("seed", range(4))
def test_many_answers_get_the_verdicts_that_each_gets_alone(seed):
    draw = random.Random(seed)
    for problem in draw.sample([each for each in PROBLEMS if not each.startswith("x^x")], 6):
        (integrand, limits), options = arguments(problem), {"convention": draw.choice(["principal", "textbook"])}
        answers = draw.choices(list(PROBLEMS[problem]), k=6)
        answers += [f"({draw.choice(answers)}){draw.choice([' + 0', '/2', ' * b', ' + 1e-9'])}" for _ in range(2)]
        draw.shuffle(answers)
        together = symint.verify_many(integrand, answers, limits, timeout=60, **options)
        for answer, verification in zip(answers, together, strict=True):
            if verification.error:
                with pytest.raises(symint.InputError) as raised:
                    symint.verify(integrand, answer, limits, timeout=60, **options)
                assert raised.value.to_dict() == verification.error
            else:
                assert verification == symint.verify(integrand, answer, limits, timeout=60, **options), answer


def test_the_problem_is_worked_out_once(monkeypatch):
    from symint.verification.values import real_claims

    calls, evaluate = [], real_claims.evaluate_problem
    monkeypatch.setattr(
        real_claims, "evaluate_problem", lambda *given, **named: calls.append(1) or evaluate(*given, **named)
    )
    answers = ["1/a", "2/a", "a^-1", "diverges", "0.333", "1/a + C"]
    assert sum(map(bool, symint.verify_many("exp(-a x)", answers, ("x", 0, "oo"), timeout=60))) == 2
    assert len(calls) == 1


def test_a_bad_answer_spoils_only_its_own_verdict():
    answers = ["x^2/2", "x + * 2", None, "Sum(x^n, (n, 0, oo))", "1/0", "", "9" * 20_000, sympy.Symbol("x") ** 2 / 2]
    first, *bad, last = symint.verify_many("x", iter(answers))
    assert (first.verdict, last.verdict) == ("proved", "proved")
    assert [(each.verdict, bool(each.error)) for each in bad] == [("undecided", True)] * 6
    assert bad[0].error["column"] == 5


@pytest.mark.parametrize(
    ("integrand", "answers", "options"),
    [("x +", ["x"], {}), ("x +", [], {}), ("x", "x^2/2", {}), ("x", [], {"hints": 0}), ("x", [], {"convention": "us"})],
)
def test_a_bad_problem_or_option_is_refused(integrand, answers, options):
    with pytest.raises(symint.InputError):
        symint.verify_many(integrand, answers, **options)


def test_hints_can_be_left_out():
    hints = [symint.verify_many("sin x", ["cos x"], hints=each)[0].hint for each in (True, False)]
    assert (bool(hints[0]), hints[1]) == (True, None)


@pytest.mark.parametrize(
    ("integrand", "limits", "answer", "principal", "by_the_book"),
    [
        ("x^2", ("x", 0, 1), "0.333", "refuted", "rounded"),
        ("x^2", ("x", 0, 1), 0.333, "refuted", "rounded"),
        ("x^2", ("x", 0, 1), sympy.Float(0.333), "refuted", "rounded"),
        ("x^2", ("x", 0, 1), "1/3 = 0.333", "refuted", "proved"),
        ("x^2", ("x", 0, 1), "1/3 ≈ 0.333", "proved", "proved"),
        ("x^3", ("x", 0, 1), "0.250", "proved", "proved"),
        ("exp(x y)", (("x", 0, 1), ("y", 0, 1)), "1.318", "refuted", "rounded"),
        ("1/x", ("x", 1, "oo"), "diverges", "proved", "proved"),
        ("1/x", ("x", 1, "oo"), sympy.oo, "proved", "proved"),
        ("1/x", ("x", 1, "oo"), -float("inf"), "refuted", "refuted"),
        ("1/(x y)", (("x", 1, 2), ("y", 0, 1)), "∞", "proved", "proved"),
        ("x^-p", ("x", 1, "oo"), "diverges", "refuted", "refuted"),
        ("x^(-1/3)", ("x", -1, 8), "9/2", "refuted", "proved"),
        ("1/(x sqrt(x^2 - 1))", None, "arcsec x", "refuted", "proved"),
        ("a cos x", None, "asinx", "proved", "proved"),
        ("a cos x", None, "asin(x)", "refuted", "proved"),
        ("exp(x)", None, sympy.Integral(sympy.exp(sympy.Symbol("x"))), "undecided", "undecided"),
    ],
)
def test_the_verdict_under_each_convention(integrand, limits, answer, principal, by_the_book):
    assert symint.verify(integrand, answer, limits, timeout=60).verdict == principal
    assert textbook(integrand, answer, limits).verdict == by_the_book


def test_an_answer_for_positive_x_has_a_remark_and_a_condition():
    found = textbook("1/(x sqrt(x^2 - 1))", "arcsec x + C")
    assert (found.conditions, found.warnings[0]["code"]) == (["x > 0"], "positive_only")
    assert not textbook("1/(x sqrt(x^2 - 1))", "arcsec x + C", assume=["x < 0"])


def test_a_principal_value_does_not_diverge():
    assert symint.verify("1/x", "diverges", ("x", -1, 2), principal_value=True).verdict == "refuted"


def test_the_problem_alone_settles_the_variable():
    assert symint.verify("cos t", "x cos t").verdict == "refuted"
    assert [symint.verify("k", "k x", variable).verdict for variable in (None, "k")] == ["proved", "refuted"]
    assert symint.verify("cos t", "x cos t", "x").verdict == "proved"
    with pytest.raises(symint.InputError, match="could be any of a, t"):
        symint.verify("a t", "a t x")


@pytest.mark.parametrize(
    ("integrand", "limits", "answer"),
    [
        ("(x - 1)^(-2/3)", ("x", 0, 3), "3 + 3*2**(1/3)"),
        ("(x - 1)^(-2/3)", None, "3*(x - 1)**(1/3)"),
        ("x^(1/3)", None, "3*x**(4/3)/4"),
        ("x", ("x", "(-8)^(1/3)", 0), "-2"),
    ],
)
def test_a_textbooks_odd_roots_are_real_and_are_printed_as_powers(integrand, limits, answer):
    result = symint.integrate(integrand, limits, using=["rules"], convention="textbook", timeout=60)
    assert (result.as_written, result.warnings) == (answer, [])
    assert result.to_sympy().subs("x", -8).is_real


@pytest.mark.parametrize(("integrand", "low", "says_so"), [("a x^(1/3)", -1, True), ("(a x)^(1/3)", 0, False)])
def test_a_value_that_an_odd_root_makes_complex_says_so(integrand, low, says_so):
    result = symint.integrate(integrand, ("x", low, 1), using=["rules"], timeout=60)
    refuted = symint.verify(integrand, "0", ("x", low, 1), timeout=60)
    for warnings in (result.warnings, refuted.warnings):
        assert [each["code"] for each in warnings] == ["principal_root"] * says_so


def test_a_decimal_that_is_cut_off_keeps_its_mark_with_a_remark():
    found = textbook("x^2", "2.666", ("x", 0, 2))
    assert (found.verdict, [each["code"] for each in found.warnings]) == ("rounded", ["cut_off"])


@pytest.mark.parametrize(
    ("integrand", "answer", "limits"),
    [
        ("sin(a x)/x", "-pi/2 for a < 0", (0, "oo")),
        ("1/x", "ln 1 - ln 0 = ∞", (0, 1)),
        ("x^-p", "diverges if p <= 1", (1, "oo")),
        ("exp(x)", "1,718", (0, 1)),
        ("exp(x)", "1.718 m", (0, 1)),
        ("exp(x)", r"1.718 \text{ cm}^2", (0, 1)),
        ("m x", "2m J", (0, 2)),
    ],
)
def test_a_true_answer_that_gets_no_mark_is_not_called_false(integrand, answer, limits):
    assert textbook(integrand, answer, ("x", *limits)).verdict == "undecided"


@pytest.mark.parametrize(
    ("integrand", "limits", "assume", "setting", "value", "warnings"),
    [
        ("x^(1/n)", (-1, 0), ["n odd", "n > 0"], {"n": 3}, -3 / 4, []),
        ("x^(2/n)", (-1, 1), ["n odd", "n > 0"], {"n": 3}, 6 / 5, []),
        ("x^(n/3)", (-1, 0), ["n integer", "n > 0"], {"n": 1}, -3 / 4, []),
        ("x^(1/n)", (-1, 0), ["n integer", "n > 0"], {"n": 2}, 2j / 3, ["principal_root"]),
        ("(x - a)^(-2/3)", (0, 1), [], {"a": 9}, 3 * 9 ** (1 / 3) - 6, []),
        ("sqrt(x)^(2/3)", (-1, 0), [], {}, 3 / 4 * 1j ** (2 / 3), []),
        ("(1 - sqrt(x))^(2/3)", (0, "a"), [], {"a": 4}, 12 / 5, []),
    ],
)
def test_which_roots_a_textbook_takes_as_real(integrand, limits, assume, setting, value, warnings):
    options = {"assume": assume, "using": ["rules"], "convention": "textbook", "timeout": 60}
    result = symint.integrate(integrand, ("x", *limits), **options)
    found = result.to_sympy()
    assert complex(found.subs({each: setting[each.name] for each in found.free_symbols})) == pytest.approx(value)
    assert [each["code"] for each in result.warnings] == warnings


def test_a_unit_does_not_save_a_wrong_value():
    assert textbook("exp(x)", "1.8 m", ("x", 0, 1)).verdict == "refuted"


def test_a_textbook_claims_nothing_where_a_radicand_is_complex():
    integrand, limits = "(x + sqrt(1 - a))^(1/3)", ("x", 0, 1)
    result = symint.integrate(integrand, limits, using=["rules"], convention="textbook", timeout=60)
    found = textbook(integrand, "(3/4)*((1 + sqrt(1 - a))^(4/3) - (1 - a)^(2/3))", limits)
    assert (result.conditions, found.accepted, found.conditions) == (["a <= 1"], True, ["a <= 1"])


def test_a_value_in_an_odd_parameter_has_no_halves():
    result = symint.integrate("x^(1/n)", ("x", 0, 1), assume=["n odd"], using=["rules"], timeout=60)
    assert result.value == "n/(n + 1)"


def test_an_answer_that_is_slow_to_evaluate_does_not_slow_down_the_next(monkeypatch):
    from symint.budget import OutOfTimeError
    from symint.verification.values import confirmation

    def value_at(expression, *others, original=confirmation.value_at):
        if "erf" in str(expression):
            raise OutOfTimeError
        return original(expression, *others)

    monkeypatch.setattr(confirmation, "value_at", value_at)
    slow, following = symint.verify_many("x^2", ["erf(2)", "2"], ("x", 0, 1), hints=False, timeout=60)
    assert (slow.complete, following.verdict, following.complete) == (False, "refuted", True)
