"""What `verify` says of a wrong answer, word for word."""

import pytest

import symint
from symint.engine.options import Options
from symint.jobs.marking import mark
from tests.presenting.test_mistakes import UNFIT
from tests.support import data_rows, run_symint

LOOKS, MAYBE = "it looks as if ", "one possible cause is that "
FACTOR = "it is off by a constant factor: its derivative is "

# fmt: off
ANTIDERIVATIVES = [
    ("2x", "X^2 + C", "it uses the letter X, but the variable is x, and capitals count as different letters"),
    ("2x cos(x^2)", "sin(u) + C", "u was not substituted back: write u in terms of x again"),
    ("sqrt(9 - x^2)", "9θ/2 + 9 sin(2θ)/4 + C", "θ was not substituted back: write θ in terms of x again"),
    ("x cos(x^2)", "sin(u) + C", "it contains u, but the answer must be in terms of x: if u comes from a "
     "substitution, check the work, and then substitute back"),
    ("a x", "a^2 x/2", "it is an integral with respect to a, but the variable is x"),
    ("cos x", "sin(x + C)", "the constant C is in the wrong place: it is added to the whole answer"),
    ("x^2", "0", "it does not depend on x, so its derivative is 0 and not the integrand x^2"),
    ("x^2", "x^2 + C", "it is the integrand itself, which has not been integrated yet"),
    ("1/x", "x^0", f"it does not depend on x, so its derivative is 0 and not the integrand 1/x; {LOOKS}the power rule "
     "was used on 1/x, but it works for every exponent except -1"),
    ("sin x", "cos x", f"its sign is wrong; {LOOKS}the integrand was differentiated instead of integrated"),
    ("e^(3x)", "3e^(3x)", f"{FACTOR}9 times the integrand; {LOOKS}the integrand was differentiated instead of "
     "integrated; or as if the chain rule's factor was multiplied in, instead of divided out: the inside, 3x, has the "
     "derivative 3"),
    ("cos(a t)", "sin(a t)", f"{FACTOR}a times the integrand; {LOOKS}the chain rule's factor was forgotten: the "
     "inside, a t, has the derivative a"),
    ("x cos x", "x sin x - cos x", f"one term is wrong: -cos(x) has the wrong sign; {LOOKS}the minus sign was lost in "
     "integration by parts: ∫ u dv = uv - ∫ v du"),
    ("x^3 + sin x", "x^4/4", f"one term is missing; {LOOKS}the term sin(x) of the integrand was left out"),
    ("x + 1/x^2", "x^2/2 + ln|x|", "one term is wrong: ln|x|"),
    ("(x + 5)/(x^2 + x - 2)", "2ln|x + 2| - ln|x - 1|",
     "its terms are of the right kind, but -ln|x - 1| and 2ln|x + 2| have the wrong coefficients"),
    ("sqrt(x^2 - 25)/x", "sqrt(x^2 - 25) - 5 arcsec(x/5)", "it is right only for x > 5"),
    ("|x - 1|", "x - x^2/2", "it is right only for x < 1"),
    ("1/sqrt(x^2 - a^2)", "acosh(x/a)", "it is right for x > a when a > 0, but not for all x"),
    ("|x^2 - 2|", "x^3/3 - 2x", "it is right for x > sqrt(2), but not for all x"),
    ("|sin x|", "-cos x", "it is right for 0 < x < π, but not for all x"),
    ("|x|", "-x^2/2", "it is right only for x < 0; for x > 0, its sign is wrong"),
    ("sqrt(x) + x^2", "2/3 x^3/2 + x^3/3", "brackets are missing: write ^(3/2) in place of ^3/2"),
    ("x^n", "x^n+1/n+1 + C", "brackets are missing: write ^(n+1) in place of ^n+1 and /(n+1) in place of /n+1"),
    ("1/x^3", "-1/2x^2", "brackets are missing: write /(2x^2) in place of /2x^2"),
    ("x", "x^2/2 dx", "it still has dx, which goes away with the integral sign"),
    ("1", "|x - 1| + |x|/3", "its derivative is sign(x)/3 + sign(x - 1), which is not the integrand: compare the two "
     "at x = 2"),
    ("5", "5x^2/2", "its derivative is 5x, which is not the integrand: compare the two at x = 2"),
    ("tan x", "ln|sin x|", "its derivative is cos(x)/sin(x), which is not the integrand: compare the two at x = 1"),
    ("cos(x^2)", "sin(x^3/3)", f"{LOOKS}the inside, x^2, was integrated where it stands, but there is no such rule"),
    ("ln x", "ln(x)^2/2", f"{LOOKS}the power rule was used on ln(x), but that is not a power of x"),
    ("e^2", "e^3/3 + C", f"it does not depend on x, so its derivative is 0 and not the integrand e^2; {LOOKS}e was "
     "treated as the variable, but it is a constant: a constant k integrates to kx"),
    ("1/x", "ln(x + 1)", "its derivative is 1/(x + 1), which is not the integrand: compare the two at x = 1"),
]
# fmt: on


@pytest.mark.parametrize(("integrand", "answer", "hint"), ANTIDERIVATIVES)
def test_the_hint_for_an_antiderivative(integrand, answer, hint):
    verification = symint.verify(integrand, answer, "t" if " t" in integrand else "x", timeout=30)
    assert (verification.verdict, verification.hint) == ("refuted", hint)
    assert verification.to_dict()["hint"] == hint


@pytest.mark.parametrize("answer", ["F(x) = x^2/2 + C", "y=x^2/2", "∫ x dx = x^2/2 + C", "= x^2/2"])
def test_a_left_side_is_passed_over(answer):
    verification = symint.verify("x", answer)
    assert (verification.verdict, verification.hint) == ("proved", None)


def test_an_error_after_a_left_side_keeps_its_column():
    with pytest.raises(symint.InputError) as raised:
        symint.verify("x", "F(x) = x + * 2")
    assert raised.value.column == 12


def marked(integrand, answer, *limits, **options):
    given = {"assume": None, "symbols": None, "functions": None, "principal_value": False} | options
    chosen = Options.for_claims(timeout=60, convention="textbook", **given)
    return mark(integrand, answer, ("x", *limits) if limits else None, chosen)


# What the hint must say, for each cause that marks.csv gives.
CAUSES = {
    "too few digits": "it has too few digits",
    "the last digit is wrong": "not right to its last digit",
    "one side is false": "the step from 5 to 8/3 is false",
    "a definite integral has no constant": "a definite integral has no + C",
    "the limits were not put in": "the limits were not put in",
    "the limits were exchanged": "the limits were exchanged",
    "the lower limit was left out": "the lower limit was left out",
    "the wrong sign": "the infinity has the wrong sign",
    "it diverges at 0": "the integrand blows up at x = 0, and the integral diverges there",
    "it converges": "the integral converges",
    "false at n = 10, where n is a positive integer": "n = 10",
    "its own step makes it jump": "it jumps at x = 0, because of its step floor(x)",
    "false at a = 1": "it fails at a = 1",
    "it uses X for x": "it uses the letter X, but the variable is x",
    "u was not substituted back": "u was not substituted back",
    "it is no formula": "it is not a formula",
    "differentiated": "the integrand was differentiated instead of integrated",
}


def test_each_wrong_row_of_the_outside_file_is_told_its_cause():
    rows = [row for row in data_rows("marks.csv") if row["mark"] == "0"]
    assert {row["why"] for row in rows} == CAUSES.keys()
    for row in rows:
        hint = marked(row["integrand"], row["answer"], *filter(None, (row["lower"], row["upper"]))).hint
        assert CAUSES[row["why"]] in hint, row
        assert not UNFIT.search(hint), row


# fmt: off
VALUES = [
    ("e^x", "e", 0, 1, f"{LOOKS}the lower limit was left out: the value is F(1) - F(0), and F(0) need not be 0"),
    ("x^2", "2.67", 1, 2, f"{LOOKS}the lower limit was left out: the value is F(2) - F(1)"),
    ("x^2", "8/3 + C", 1, 2, "a definite integral has no + C, since the constant cancels in the subtraction; besides, "
     f"{LOOKS}the lower limit was left out: the value is F(2) - F(1)"),
    ("x^2", "0.333 + C", 0, 1, "a definite integral has no + C, since the constant cancels in the subtraction"),
    ("x^2", "-5", 1, 2, "it is negative, but the integrand is never negative between the limits"),
    ("x^2", "2.6", 0, 2, f"its last digit is wrong; {LOOKS}the digits were cut off instead of rounded"),
    ("|x - 1|", "3/2", 0, 3, f"{LOOKS}the absolute value bars were ignored: split the integral where the part inside "
     "them changes sign"),
    ("sin x", "4", 0, "2pi", f"{MAYBE}the total area was worked out, but an integral counts the parts below the axis "
     "as negative"),
    ("1/(5 + 3cos x)", "0", 0, "2pi", f"{MAYBE}an antiderivative was used that jumps between the limits: split the "
     "integral at the jump"),
    ("2x (x^2 + 1)^3", "(26^4 - 2^4)/4", 0, 2, f"{LOOKS}the limits were changed for u = x^2 + 1, but were then put in "
     "for x after substituting back"),
    ("x", "0", "-oo", "oo", "the integral diverges: it does not approach a finite value as x → -∞; "
     f"{LOOKS}the two halves were cancelled against each other, but each must converge by itself"),
    ("tan x", "1", 0, "pi/2", "the integrand blows up at x = π/2, and the integral diverges there"),
    ("sin x", "∞", 0, "oo", 'the integral does diverge, but it tends to neither ∞ nor -∞: just write "diverges"'),
    ("sqrt(x^2)", "3/2", -1, 2, f"{LOOKS}sqrt(u^2) was taken to be u, but it is |u|: split the integral where u "
     "changes sign"),
    ("x e^x", "-1", 0, 1, f"its sign is wrong; {MAYBE}the limits were exchanged: the value is F(1) - F(0)"),
    ("x^-p", "diverges", 1, "oo", "the integral converges if p > 1"),
    ("|x|", "a^2/2", 0, "a", "it is right when a > 0, but not always"),
    ("e^(-a x)", "3", 0, "oo", "it does not depend on a, but the integral does"),
]
# fmt: on


@pytest.mark.parametrize(("integrand", "answer", "low", "high", "hint"), VALUES)
def test_the_hint_for_a_value(integrand, answer, low, high, hint):
    assert marked(integrand, answer, low, high) == ("refuted", hint)


TRIANGLE = ("y", 0, "x"), ("x", 0, 1)


@pytest.mark.parametrize(
    ("integrand", "answer", "limits", "over", "cause"),
    [
        ("x y", "1/4", TRIANGLE, None, "the region was taken for a rectangle"),
        ("x y", "x^3/2", TRIANGLE, None, "the result must still be integrated over x"),
        ("x y", "x^2/4", TRIANGLE, None, "the order of integration was changed, but the limits were not"),
        ("x y^2", "52/3", [("y", 0, 2), ("x", 1, 3)], None, "the limits of y and of x were mixed up"),
        ("x^2 + y^2", "2 pi/3", "xy", ["x^2 + y^2 < 1"], "the factor r was left out"),
        ("1", "16 pi^2/3", "xyz", ["x^2 + y^2 + z^2 < 4"], "as if the sine was left out"),
    ],
)
def test_the_cause_in_a_multiple_integral(integrand, answer, limits, over, cause):
    assert cause in symint.verify(integrand, answer, *limits, over=over, timeout=30).hint


def test_the_command_samples_no_constant_of_integration():
    done = run_symint("verify", "x^2", "1/3 + C", "--from", "0", "--to", "1")
    assert done.stdout == "refuted\n"
    assert "has no + C" in done.stderr


def test_a_value_that_fails_in_one_case():
    found = marked("sin(m x) sin(n x)", "0", 0, "pi", assume=["m integer", "n integer", "m > 0", "n > 0"])
    assert found.hint == "it is right in general, but not when m = n: that case needs its own calculation"


def test_a_principal_value_is_not_said_to_converge():
    assert "converges" not in marked("1/x", "diverges", -1, 2, principal_value=True).hint


@pytest.mark.parametrize(
    ("integrand", "answer", "remark"),
    [
        ("1/x + 2x/(x^2 + 1)", "ln(x) + ln(x^2 + 1) + C", "a logarithm has no absolute value bars: write ln|x|"),
        ("1/(1 - x^2)", "atanh(x) + C", "the answer is not a real number at some points where the integrand is"),
        ("x^n", "(x^(n + 1) + C)/(n + 1)", "it holds provided that n ≠ -1"),
        ("x", "sqt(x)", "the answer is unreadable: 'sqt' is not a known function (did you mean sqrt?)"),
        ("1/x", "In(x)", "the answer is unreadable: 'In' is not a known function (did you mean ln?)"),
        ("x", "x^2/2)", "the answer is unreadable: ')' does not belong where it stands"),
        (
            "1/x",
            "x^0/0",
            "the answer is unreadable: it divides by zero; the power rule works for every exponent except -1",
        ),
    ],
)
def test_a_remark(integrand, answer, remark):
    assert marked(integrand, answer).hint == remark


@pytest.mark.parametrize("answer", ["f(x)", "ab x", "artan(x)", "foo(x)", "x^2/2,5", "x' + 1", "i x", "x > 2"])
def test_what_is_said_of_the_reading_names_no_option(answer):
    hint = marked("x^3", answer).hint
    assert not UNFIT.search(hint)
    assert "Piecewise" not in hint


def test_the_page_gets_warnings_in_a_students_words():
    (warning,) = symint.verify("1/(5 + 3 cos x)", "atan(tan(x/2)/2)/2", convention="textbook").warnings
    assert warning["message"].startswith("the answer jumps at x = π, ")
