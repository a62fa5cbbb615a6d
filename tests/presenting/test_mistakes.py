"""A hint names the mistake that was made, says nothing that is not so, and is fit for a student to read."""

import re
from random import Random

import pytest
import sympy

import symint
from symint.core.syntax.parser import parse
from symint.core.syntax.printing import to_text
from tests.presenting.mistakes import ANTIDERIVATIVES, VALUES, Mistake, x

SEEDS = 6
PLACES = (sympy.Rational(7, 10), sympy.Rational(13, 10))
# SymPy's syntax, a flag, the verifier's own word, or a sampled number.
UNFIT = re.compile(r"\*\*|\b(?:log|exp|Abs|a(?:sin|tan))\(|\b(?:oo|pi|candidate)\b|--\w|\w=|!=|\d\.\d{3}")


def read(text):
    return sympy.sympify(to_text(parse(text.replace("·", "*"))), {"x": x})


def is_zero(function):
    return all(abs(function.subs(x, place).evalf(40)) < 1e-25 for place in PLACES)


def is_constant(function):
    return is_zero(function - function.subs(x, 2))


def terms(function):
    return [each for each in sympy.Add.make_args(sympy.expand(function)) if each.has(x)]


def rise(mistake, function):
    return function.subs(x, mistake.limits[1]) - function.subs(x, mistake.limits[0])


def error(mistake):
    return mistake.answer - (rise(mistake, mistake.right) if mistake.limits else mistake.right)


def right(mistake):
    return mistake.answer - error(mistake)


# Each statement that a hint can make about these exercises, with the test of its truth.
STATEMENTS = {
    r"its sign is wrong": lambda m: (is_zero if m.limits else is_constant)(m.answer + right(m)),
    r"is off by a constant factor": lambda m: (
        (m.answer / right(m)).simplify().is_Rational if m.limits else is_constant(m.answer.diff(x) / m.integrand)
    ),
    r"its derivative is (.+?) times the integrand": lambda m, k: is_zero(m.answer.diff(x) - read(k) * m.integrand),
    r"its derivative is (.+?), which is not": lambda m, slope: is_zero(m.answer.diff(x) - read(slope)),
    r"its derivative is 0 and not": lambda m: is_constant(m.answer),
    r"compare the two at x = ([\d/]+)": lambda m, place: error(m).diff(x).subs(x, read(place)) != 0,
    r"it is the integrand itself": lambda m: is_zero(m.answer - m.integrand),
    r"one term is missing": lambda m: len(terms(error(m))) == 1 and -terms(error(m))[0] in terms(m.right),
    r"one term is wrong: ([^;]+) has the wrong sign": lambda m, term: is_constant(error(m) - 2 * read(term)),
    r"one term is wrong: ([^;]+) should not be there": lambda m, term: is_constant(error(m) - read(term)),
    r"one term is wrong: ([^;]+) has the wrong coefficient": lambda m, term: is_constant(
        error(m).diff(x) / read(term).diff(x)
    ),
    r"one term is wrong: ((?:(?! has | should )[^;])+)(?:;|$)": lambda m, term: len(terms(read(term) - error(m))) == 1,
    r"the inside, (.+?), has the derivative ([^;]+)": lambda m, u, rate: is_zero(read(u).diff(x) - read(rate)),
    r"the integrand was differentiated": lambda m: is_zero(
        m.answer - (rise(m, m.integrand.diff(x)) if m.limits else m.integrand.diff(x))
    ),
    r"the limits were exchanged": lambda m: is_zero(m.answer + right(m)),
    r"the lower limit was left out": lambda m: is_zero(m.answer - m.right.subs(x, m.limits[1])),
    r"the limits were put into the integrand": lambda m: is_zero(m.answer - rise(m, m.integrand)),
    r"the limits were not put in": lambda m: is_constant(m.answer - m.right),
    r"it is too (large|small)": lambda m, side: (error(m) > 0) == (side == "large"),
    r"it is negative, but": lambda m: m.answer < 0 < right(m),
    r"F\((-?\d+)\) - F\((-?\d+)\)": lambda m, high, low: m.limits == (int(low), int(high)),
    r"blows up at x = (\d+)": lambda m, place: m.integrand.subs(x, int(place)) is sympy.zoo,
}


def hint_for(mistake, convention):
    variable = ("x", *map(str, mistake.limits)) if mistake.limits else "x"
    answer = f"{mistake.answer}{'' if mistake.limits else ' + C'}"
    verification = symint.verify(str(mistake.integrand), answer, variable, timeout=60, convention=convention)
    assert verification.verdict == "refuted", mistake
    return verification.hint


def require_truth(mistake, hint):
    assert not UNFIT.search(hint), (mistake, hint)
    for pattern, is_true in STATEMENTS.items():
        for match in re.finditer(pattern, hint):
            assert is_true(mistake, *match.groups()), (mistake, hint, pattern)


@pytest.mark.parametrize("seed", range(SEEDS))
@pytest.mark.parametrize("make", [*ANTIDERIVATIVES, *VALUES])
def test_the_hint_names_the_mistake_and_is_true(make, seed):
    for mistake in make(Random(seed)):
        hint = hint_for(mistake, ("textbook", "principal")[seed % 2])
        assert mistake.words in hint, (mistake, hint)
        require_truth(mistake, hint)


@pytest.mark.parametrize("make", [*ANTIDERIVATIVES, *VALUES])
def test_an_answer_that_no_method_gives_is_blamed_on_none(make):
    random = Random(SEEDS)
    for mistake in (each for each in make(random) if "diverges" not in each.words):
        junk = sympy.sqrt(random.randint(50, 63)) if mistake.limits else sympy.cos(x**2 + random.randint(6, 9))
        wrong = Mistake("", mistake.integrand, junk, mistake.right, mistake.limits)
        hint = hint_for(wrong, "textbook")
        assert not re.search("as if|one term", hint), (wrong, hint)
        require_truth(wrong, hint)
