"""Each procedure alone, on one integrand, with its move checked as an identity by mpmath."""

from fractions import Fraction

import pytest

from symint.budget import Budget
from symint.core.algebra.shapes import radicals
from symint.core.expression.collecting import collect
from symint.core.syntax.parser import parse
from symint.core.syntax.printing import to_text
from symint.presenting.narration import write_move
from symint.solving.catalogue import CATALOGUE
from symint.solving.rules.patterns import Table
from symint.solving.rules.powers import formal_powers
from symint.solving.rules.samples import Samples
from symint.solving.search.best_first import Search
from tests.derivations import step_holds

RULES = {entry.id: entry.rule for entry in CATALOGUE.values() if not isinstance(entry.rule, Table)}
CASES = {
    "linearity.constant_factor": ["3*n*sin(x)"],
    "of_special.by_its_definition": ["x*hankel1(0, x)"],
    "of_special.by_undetermined_coefficients": ["exp(-x**2)*hermite(n, x)"],
    "linearity.term_by_term": ["x + 2*sin(x) - 1"],
    "linearity.multiply_out_surely": ["(x**2 + 1)**3", "sqrt(x)*(x + 1)**2", "exp(x)*(sin(x) + x)"],
    "linearity.multiply_out": ["(x + log(x))**2"],
    "linearity.split_rational_factor": ["log(x)/(x**2 + x)"],
    "linearity.set_aside_easy_terms": ["x + x**x + x**x*log(x)"],
    "linearity.one_fraction": ["sin(2*x)/cos(x)"],
    "linearity.rationalise": ["1/(sqrt(x) + sqrt(x + 1))"],
    "absolute.by_sign": ["x*Abs(x - 1)", "exp(-Abs(2*x + 1))", "1/(3 + x + Abs(x**2 - 1))"],
    "absolute.floor_factor": ["x*floor(x)", "exp(floor(x))*sin(x)"],
    "absolute.by_definition": ["x*Heaviside(x - 1)", "Max(x, 1, x**2)", "ceiling(x)", "sinc(2*x)"],
    "absolute.branch_by_branch": ["x*Piecewise((1, x < 1), (log(x), True))"],
    "substitution.linear": ["x*(2*x + 1)**40", "sin(3*x + 1)**2*cos(3*x + 1)**2"],
    "substitution.by_inspection": ["x*exp(x**2)", "(x + 1)/(x**2 + 2*x + 2)**3", "x**(n - 1)/(1 + x**(2*n))"],
    "substitution.after_cancelling": ["sin(2*x)*exp(sin(x))"],
    "substitution.exponential": ["1/(exp(x/2) + exp(x/3))", "1/(2 + cosh(x))", "x/(2**x + 4**x)", "6**x/(9**x + 4**x)"],
    "substitution.inverse_function": ["sqrt(log(x))", "exp(asin(x))", "x*asec(x)"],
    "substitution.reciprocal": ["exp(1/(x + 1))"],
    "rational.into_partial_fractions": ["x**5/((x - 1)**2*(x**2 + n))"],
    "rational.quadratic_denominator": ["(3*x + 1)/(2*x**2 + x + 1)", "1/(x**2 - 2)"],
    "rational.by_residues": ["(x**4 - 3*x**2 + 6)/(x**6 - 5*x**4 + 5*x**2 + 4)", "(3*x**2 + 1)/(x**3 + x + 1)"],
    "rational.real_factors": ["1/(x**4 + 1)", "x/(x**4 - 4*x**2 + 1)", "1/(x**4 - 4*x - 1)"],
    "rational.roots_on_a_circle": ["1/(x**3 + n)", "x/((x + 1)**5 - 2)", "1/(x**6 + x**3 + 1)"],
    "rational.over_the_roots": ["x/(x**5 - x + 1)"],
    "hermite.of_a_rational_function": ["(x + 1)/(x**2 + x + 1)**3"],
    "hermite.of_a_product": [
        *("x**4/(1 - x**2)**(5/2)", "exp(x)/x**3", "x**2*(x + 1)**n", "1/(x**3*sqrt(x**2 + 1))"),
        *("((x + 1)/(x + n))**(1/3)", "exp(x)/(n*x)**(3/2)"),
    ],
    "trigonometric.powers": ["sin(x)**3*cos(x)**2", "sec(x)**6", "sinh(x)**2*cosh(x)**3"],
    "trigonometric.reduction_formula": ["sec(x)**3", "csc(x)**5", "csch(x)**3", "sech(x)**3*tanh(x)**2"],
    "trigonometric.product_to_sum": ["sin(3*x)*cos(n*x)", "sin(x)**4", "sinh(x)**2*cosh(2*x)"],
    "trigonometric.common_angle": ["sin(x/2)/(1 + cos(x/3 + 1))"],
    "trigonometric.by_symmetry": ["1/(1 + tan(x))", "sqrt(1 + sin(x))", "tanh(x)/(2 + cosh(x))"],
    "trigonometric.half_angle": ["1/(2 + cos(x))", "1/(3 + sinh(x))"],
    "quadratic_roots.standard_form": [
        *("1/sqrt(5 - 4*x - x**2)", "1/sqrt(2*x**2 + 1)", "1/sqrt(x**2 - 1)", "1/(x*sqrt(x**2 - 1))"),
        *("1/((x + 1)*sqrt(x**2 + 1))", "1/(x*sqrt(9 - x**2))", "(x + 2)/((x**2 + 1)*sqrt(x**2 + x + 3))"),
    ],
    "quadratic_roots.trigonometric": ["x**2*sqrt(9 - x**2)", "sqrt(x**2 + 4)", "sqrt(x**2 - 1)/x"],
    "quadratic_roots.euler": ["1/(x + sqrt(x**2 + x + 1))", "1/(1 + sqrt(1 - x - x**2))"],
    "radicals.simplify_roots": ["sqrt(x**4 + x**2)", "sqrt(x - 1)*sqrt(x + 1)"],
    "radicals.root_of_a_line": ["1/(sqrt(x) + x**(1/3))", "x/(1 + sqrt(2*x + 1))"],
    "radicals.root_of_a_quotient": ["((x + 1)/(x - 1))**(1/3)"],
    "pseudo_elliptic.rational_over_the_root": ["1/(1 + x**3)**(1/3)", "(x**2 - 1)/((x**2 + 1)*sqrt(x**4 + 1))"],
    "pseudo_elliptic.by_continued_fraction": ["(3*x + 1)/sqrt(x**4 + 2*x**3 + x**2 + 4*x)"],
    "radicals.innermost_root": ["sqrt(1 + sqrt(x + 2))/x", "sqrt(x + sqrt(x**2 + n))"],
    "radicals.of_a_square_under_nested_roots": ["sqrt(x**2 + sqrt(x**4 + n))"],
    "pseudo_elliptic.by_undetermined_coefficients": [
        "(2*x**5 + 5*x**4 - 3)/((x**5 + 1)**(1/3)*(x**5 + 2*(x + 1)**3 + 1))",
        "(x - 1)*(5*x - 6*n + 1)/(((x - n)*(x - 1)**2)**(1/4)*((x - 1)**6 - x + n))",
    ],
    "pseudo_elliptic.by_symmetry": ["(x**2 - 2)/((x**2 + x + 2)*sqrt(x**4 + 3*x**3 + 6*x + 4))"],
    "divisors.by_divisors": ["1/((x - 2)*sqrt(x**3 + 1))", "1/((x + 1)*(x**3 + 2)**(1/3))", "1/(x*sqrt(x**3 + n))"],
    "rational.over_symbolic_roots": ["x/(n*x**3 + x + m)"],
    "rational.over_many_roots": ["1/(x**7 + x**3 + x + 2)"],
    "sparse.in_a_high_power": ["(1 + 2*x**70)/(x + x**71)", "(x**300 - 1)/(x**100 - 1)"],
    "sparse.by_the_numerator": ["(40*x**39 + 1)/(x**80 + 2*x**41 + x**2 + 4)"],
    "decision.by_risch": [
        *("exp(x)*(x - 1)/(x**2 + n*exp(2*x))", "x*exp(x)*sin(x) + 1/(2 + cos(x))", "log(x**2)*log(x)/x"),
        *("(1 - log(x))*log(x)/(log(x)**3 + x**2*log(x) + x**3)", "exp(x)/(exp(3*x) + exp(x) + 1)"),
        *("exp(sqrt(x))", "x*atan(x)**2", "(1 + cos(x))/(1 + (x + sin(x))**2)"),
    ],
    "decision.early": ["x**x*(log(x) + 1)"],
    "decision.at_once": ["(x*exp(x)*log(x) + x**2*exp(x) - x*exp(x) - exp(x))/(x*(x**2 + 2*x*log(x) + log(x)**2))"],
    "decision.by_special_functions": [
        *("exp(x)*log(x)", "x/(log(x) + 1)**2", "exp(x**2 + 2*x)*x**2", "exp(-log(x)**2)", "exp(1/x**3)"),
        *("log(x**2 + 1)/x", "x/(exp(x) - 2)"),
    ],
    "decision.beside_a_root": ["exp(x)*(2*x**3 + 3*x**2 + 2)/sqrt(x**3 + 1)"],
    "substitution.of_one_line": ["sqrt(sin(n*x + m))"],
    "products.take_apart": ["sqrt(n*x**2)", "(n*x)**n*x**n", "exp(n*atanh(x))"],
    "compression.of_a_power": ["sqrt(1 + x**n)", "x**n*exp(x**3)", "sqrt(1 + (2*x)**n)"],
    "compression.of_two_roots": ["((x + 1)/(x + n))**(1/3)", "1/(x*sqrt(x + 1)*sqrt(x + n))"],
    "to_algebraic.by_the_simplest_curve": ["sqrt(1 + sin(x))", "sin(x)**n*(1 + cos(x))", "sqrt(n + tanh(x))"],
    "to_algebraic.beyond_elementary": ["sqrt(cos(x))", "sinh(x)**n"],
    "elliptic.without_poles": ["x**2/sqrt(1 - x**4)", "x/sqrt(1 + x**3)", "x**3*sqrt(x - x**3)"],
    "elliptic.to_legendre_form": [
        "1/((x + 9)*sqrt(x*(1 - x)*(x + 90)))",
        "x**2/sqrt(x*(1 - x)*(x + 2)*(x + 5))",
        "x/sqrt(2 + x**6)",
    ],
    "hypergeometric.by_series": ["x**n*(1 + x)**(1/3)", "x**n/(1 + x**2)", "x**n*(1 + x/9)**n*(1 - x/7)**(1/3)"],
    "polylogarithms.of_a_logarithm": ["log(x)**2/(x + 2)**2", "atan(x)/x", "atanh(x)**2"],
    "polylogarithms.of_an_exponential": ["x*tan(x)", "x**2/(exp(x) + n)**2", "x/cosh(x)"],
    "splitting.over_complex_roots": ["1/(x**6 + n*x**3 + n)"],
    "splitting.over_complex_poles": ["exp(x)/(x**2 + 1)"],
    "splitting.under_roots": ["sqrt(x + n)/(x**2 + 1)", "1/(sqrt(x + n)*(x**2 + 1))"],
    "splitting.of_one_function": ["1/(2 + sin(x)**3)", "1/(n + cosh(x)**4)"],
    "exponentials.incomplete_gamma": ["(2*x + 1)**n*exp(-3*x)"],
    "exponentials.to_exponentials": ["x**n*sin(x)", "exp(x)*cos(x**2)"],
    "exponentials.of_a_sinusoid": ["sin(n*x + 1)/x**3", "x**(3/2)*cosh(x)", "x**2*cos(x**2)"],
    "exponentials.of_a_logarithm": ["x**2/log(2*x**n)", "x*sqrt(1 + log(x))"],
    "exponentials.of_lamberts_function": ["x/LambertW(2*x)"],
    "exponentials.of_an_inverse": ["x*exp(3*atanh(x))", "exp(I*atan(x))"],
    "exponentials.to_a_power": ["exp(x)*tan(x)", "exp(n*x)*sqrt(cosh(x))"],
    "exponentials.of_a_steady_function": ["x/atanh(tanh(x + n))"],
    "parts.usual_choice": ["x**2*cos(x)", "x*atan(x)"],
    "parts.any_choice": ["exp(x)*tan(x)"],
    "parts.with_a_cycle": ["exp(n*x)*sin(3*x)", "x*cos(log(x))"],
    "risch_norman.parallel": [
        "x**x*(log(x) + 1)",
        "exp(x)*(1 + sin(x))/(1 + cos(x))",
        "x*exp(x)/(x + 1)**2 + 1/(x**2 + 1)",
    ],
}


def test_every_rule_has_a_case():
    # mpmath has no values for an unknown function, so SymPy checks that rule in `test_names.py`.
    assert {*CASES, "unknown.highest_derivative"} == set(RULES)


@pytest.mark.parametrize(("name", "text"), [(name, text) for name, texts in CASES.items() for text in texts])
def test_the_move_is_an_identity(name, text):
    integrand = collect(parse(text))
    moves = list(RULES[name](integrand, Search(Samples(integrand, ()), (), 0)))
    assert moves
    for move in moves:
        step = {"before": f"Integral({to_text(integrand)}, x)", "after": write_move(move, {"x": "x"}, "u").text}
        assert step_holds(step, {"n": Fraction(17, 10), "m": Fraction(1, 3)}), step


@pytest.mark.parametrize("after", ["x*sin(x) + Integral(sin(x), x)", "Subs(Integral(cos(u), u), u, x**2)", "sin(x)"])
def test_the_referee_refuses_a_wrong_step(after):
    assert not step_holds({"before": "Integral(x*cos(x), x)", "after": after}, {})


def test_a_sum_with_a_root_of_a_fraction_comes_apart_in_one_pass():
    """Its radicand has a denominator, which the sum's one fraction takes on anew each time."""
    total = collect(parse("sec(3*x + 1)**2 - 3*tan(3*x + 1)*sqrt(5*tan(3*x + 1)**2 + 4*sec(3*x + 1)**2)"))
    with Budget(20):
        powers = formal_powers(total)
    assert [exponent.label for base, exponent in powers.items() if radicals(base)] == [1]
