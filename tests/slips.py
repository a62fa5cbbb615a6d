"""Makes the slips that students make, in a right answer, with SymPy. mpmath tells which of them are truly wrong."""

import re

import sympy

from tests import oracle, referee
from tests.derivations import is_right, settings_for

# What the hint must say of each kind.
HINTS = {
    "factor": "constant factor",
    "sign": "its sign is wrong",
    "missing term": "one term is missing",
    "wrong coefficient": "one term is wrong",
    "wrong term": "one term is wrong",
    "differentiated": "differentiated instead",
    "no constant": "no + C",
    "no bars": "no absolute value bars",
    "one side": "right only for",
    "blank": "blank",
    "unreadable": "unreadable",
}


def right_answers(answer, variable):
    return [f"{answer} + C", f"F({variable}) = 7 + {answer}", f"{sympy.expand(referee.read(answer))} + K"]


def slips(integrand, answer, variable, random):
    x = sympy.Symbol(variable, real=True)
    given, right = (referee.read(each).subs(sympy.Symbol(variable), x) for each in (integrand, answer))
    terms = [term for term in sympy.Add.make_args(right) if term.has(x)]
    wrong = {"factor": right * random.choice([2, 3, sympy.Rational(1, 2), sympy.Rational(-2, 3)]), "sign": -right}
    if len(terms) > 1:
        term = random.choice(terms)
        wrong["missing term"] = right - term
        wrong["wrong coefficient"] = right + random.choice([-2, 1, sympy.Rational(-1, 2)]) * term
        other = random.choice([term * x, term.subs(x, 2 * x), term.subs(x, x + 1)])
        if len(sympy.Add.make_args(changed := right - term + other)) == len(terms):
            wrong["wrong term"] = changed
    slope = sympy.diff(given, x)
    if slope != 0 and (sympy.diff(slope, x) / given).has(x):  # else it is a constant factor too
        wrong["differentiated"] = slope
    if not right.has(sympy.floor):
        wrong["one side"] = right * sympy.sign(x - random.choice([1, 2, -1]))
    setting = settings_for(integrand, variable, [])[0]
    for kind, each in wrong.items():
        is_on_both_sides = kind != "one side" or not is_right(integrand, str(-each), variable, setting)
        if is_on_both_sides and not is_right(integrand, str(each), variable, setting):
            yield kind, f"{each} + C"
    yield from {"no constant": answer, "blank": " ", "unreadable": f"({answer} + C"}.items()
    bare = re.sub(r"log\(Abs\(", "log((", answer)
    points = [setting | {variable: place} for place in oracle.PLACES]
    if bare != answer and any(oracle.is_real(integrand, each) and not oracle.is_real(bare, each) for each in points):
        yield "no bars", f"{bare} + C"
