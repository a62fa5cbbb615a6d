"""The ways to write an assumption, and what those that fix a parameter or its parity do."""

import pytest

import symint
from symint.reasoning.assumptions.statements import parse_relations


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("a>1 and x>0", "a > 1; x > 0"),
        ("a≥1, n ≠ -1; b ≤ 2", "a >= 1; n != -1; b <= 2"),
        (r"0 < a \le \frac{\pi}{2} \quad b \ne 0", "a > 0; a <= pi/2; b != 0"),
        ("a, b > 0 && |c| < 1", "a > 0; b > 0; Abs(c) < 1"),
        ("{a > 0, Element[{m, n}, Integers]}", "a > 0; m integer; n integer"),
        ("(m | n) ∈ Integers", "m integer; n integer"),
        (r"n \in \mathbb{N}, m \in \mathbb{Z}^+", "n integer; n >= 0; m integer; m > 0"),
        (r"a \in (0, 1]", "a > 0; a <= 1"),
        ("m, n integer", "m integer; n integer"),
        ("n is a positive integer", "n > 0; n integer"),
        ("n::odd, a::real", "n odd; a real"),
        (r"n = 2, 4, 6, \dots", "n even; n >= 2"),
        (r"\forall 0 < a < \infty, n \ne 0, -1", "a > 0; n != 0; n != -1"),
        (r"n \in \mathbb{Z}_{\geq 0}, a \in \mathbb{R}_{>0}, b \in \mathbb{R}^*", "n integer; n >= 0; a > 0; b != 0"),
        ("Positive[a] && True", "a > 0"),
        ("n = -1 and s complex", "n = -1; s complex"),
    ],
)
def test_reads(typed, read):
    assert "; ".join(map(str, parse_relations(typed))) == read


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("a > 0 or a < -1", "hold together"),
        ("a > 0 || b > 0", "hold together"),
        ("a", "an inequality"),
        ("a > 0, b", "an inequality"),
        ("n prime", "an inequality"),
        ("n = 1, 4, 9, ...", "an inequality"),
        ("2n integer", "only a symbol"),
        ("x = 1", "runs over the real"),
        ("a^2 = 2", "one symbol alone"),
        ("a = 1 and a = 2", "contradict"),
        ("a = 1/2 and a integer", "contradict"),
        ("a = 1 and a > 2", "no interval"),
        ("a real and a = I", "contradict"),
        ("a odd, b even, a = b", "do not make"),
        ("a even and a odd", "do not make"),
    ],
)
def test_refuses(typed, cause):
    with pytest.raises(symint.InputError, match=cause):
        symint.integrate("a x", assume=[typed])


@pytest.mark.parametrize(
    ("integrand", "limits", "assume", "answer", "conditions"),
    [
        ("x^n", "x", "n = -1", "log(Abs(x))", []),
        ("cos(m x) cos(n x)", ("x", 0, "pi"), "m = n and n integer and n > 0", "pi/2", []),
        ("exp(-a x)", ("x", 0, "b"), "a = 2 and b = 1/a", "1/2 - exp(-1)/2", []),
        ("sin(n x)", ("x", 0, "pi"), "n odd", "2/n", []),
        ("sin(n x)", ("x", 0, "pi"), "n even and n > 0", "0", []),
        ("sin(n x)", ("x", 0, "pi"), "n even and n = m + 1 and m > 0", "0", []),
        ("x^n", ("x", -1, 1), "n even and n >= 0", "2/(n + 1)", []),
        ("exp(-s x)", ("x", 0, "oo"), "re(s) > 0", "1/s", None),
    ],
)
def test_results(integrand, limits, assume, answer, conditions):
    result = symint.integrate(integrand, limits, assume=[assume], using=["rules"], timeout=30)
    assert (result.value or result.antiderivative, result.conditions if conditions is not None else None) == (
        answer,
        conditions,
    )


def test_a_claim_is_judged_at_the_assumed_parity():
    claim = "sin(n x)", "2/n", ("x", 0, "pi")
    assert symint.verify(*claim, assume=["n odd"], timeout=30)
    refuted = symint.verify(*claim, assume=["n even", "n > 0"], timeout=30)
    assert (refuted.verdict, refuted.witness["n"] % 2) == ("refuted", 0)
