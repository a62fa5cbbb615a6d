"""What `verify` says of a wrong answer."""

import pytest

import symint


@pytest.mark.parametrize(
    ("integrand", "answer", "hint"),
    [
        ("cos(3x)", "sin(3x) + C", "it is off by a constant factor: it is 3 times what it should be"),
        ("exp(a t)", "exp(a t)", "it is off by a constant factor: it is a times what it should be"),
        ("sin(x)", "cos(x)", "its sign is wrong"),
        ("x^3", "3x^2 + C", "the integrand was differentiated instead of integrated"),
        ("x cos x", "x sin x", "one term is missing"),
        ("x cos x", "x sin x - cos x", "one term is wrong: -cos(x) has the wrong sign"),
        ("x + x^2", "x^2/2 + x^3", "one term is wrong: x**3 has the wrong coefficient"),
        ("x + 1/x^2", "x^2/2 + ln|x|", "one term is wrong: log(Abs(x))"),
        ("sqrt(x^2-25)/x", "sqrt(x^2-25) - 5 arcsec(x/5)", "it is right only for x > 5"),
        ("|x - 1|", "x - x^2/2", "it is right only for x < 1"),
        ("x exp(x)", "x^2 sin(x)", "at x = 1 its derivative is 2.223, but the integrand is 2.718"),
        ("x/(x + 1)", "x^2/(x + 3)", "at x = 1 its derivative is 7/16, but the integrand is 1/2"),
    ],
)
def test_the_hint(integrand, answer, hint):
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
