"""Recognises integrals that no search will finish, such as tan(x)/x. This steers; it proves nothing.

Take r(x)*g(x), where r is algebraic in x, and g in exponentials of x. If r is a polynomial, parts leads to
polylogarithms. If g is a sum of exponentials, the answer is in incomplete gamma functions. If neither holds, the
integral has a different singularity in each period of g, and no closed form in symint's functions does.
"""

from fractions import Fraction

from flint import acb_mat

from symint.core.algebra.shapes import is_exponential, is_polynomial, varies, varying_nodes
from symint.core.expression import ONE, Call, Expression, Power, Product, Sum, X, factors_of, multiply, terms_of
from symint.core.expression.collecting import base_and_exponent, collect, expand, split_constant
from symint.core.expression.primitives import to_primitives
from symint.core.numerics.balls import Evaluator
from symint.core.numerics.precision import precision
from symint.solving.rules.formal import composed
from symint.solving.rules.general.substitution import inverse_function
from symint.solving.rules.samples import Samples
from symint.solving.search.best_first import Goal, Search

ENTIRE = ("exp", "sin", "cos", "sinh", "cosh")
PERIODIC = (*ENTIRE, "tan", "cot", "sec", "csc", "tanh", "coth", "sech", "csch")
MAX_GOALS = 200
MOST_EXPONENTIALS = 20  # that a factor may be a sum of in disguise, as sqrt(1 + cos(x)) is of two
START, STEP, BITS = Fraction(309, 1024), Fraction(1, 2**12), 1_536


def dead_end(search: Search, root: Goal) -> Expression | None:
    """Returns a hopeless integrand, if that is all that some chain of moves leaves of the root.

    Two such integrands might cancel, so they do not count.
    """
    inverted = inverse_function(root.integrand, search)  # a short search does not get this far
    chain = [root, *(search.goal(move.parts[0].integrand) for move in inverted if len(move.parts) == 1)]
    for goal in chain:
        if _is_hopeless(goal.integrand, search.samples):
            return goal.integrand
        for move in (move for moves in goal.moves.values() for move in moves):
            left = [each for part in move.parts if not (each := search.goals[part.integrand]).solution]
            if len(left) == 1 and left[0] not in chain and len(chain) < MAX_GOALS:
                chain += left
    return None


def _is_hopeless(integrand: Expression, samples: Samples) -> bool:
    periodic = multiply(*filter(_phases, factors_of(integrand)))
    algebraic = multiply(*(factor for factor in factors_of(integrand) if not _phases(factor)))
    if _is_entire(periodic) or _has_x_outside(periodic) or not all(map(_is_algebraic, varying_nodes(algebraic))):
        return False
    terms = (term for phase in _phases(periodic) for term in terms_of(expand(phase, "x", powers=False)))
    monomial, *others = {split_constant(term, X)[1] for term in terms if varies(term)}
    base, exponent = base_and_exponent(monomial)
    if others or base is not X or varies(exponent):
        return False
    x = X ** (ONE / exponent)  # in terms of the monomial, which makes each phase linear
    algebraic, periodic = collect(composed(algebraic, x) * x / X), composed(periodic, x)
    return not is_polynomial(algebraic) and all(_has_no_recurrence(each, samples) for each in (algebraic, periodic))


def _phase(node: Expression) -> Expression | None:
    """Returns the argument of an exponential, circular or hyperbolic function."""
    return node.arguments[-1] if node.label in PERIODIC or is_exponential(node) else None


def _phases(expression: Expression) -> list[Expression]:
    return list(filter(None, map(_phase, varying_nodes(expression))))


def _is_algebraic(node: Expression) -> bool:
    return not (isinstance(node, Call) or (isinstance(node, Power) and varies(node.exponent)))


def _has_x_outside(expression: Expression) -> bool:
    """Whether it is more than an algebraic function of the functions that have a phase."""
    if not varies(expression) or _phase(expression):
        return False
    return expression is X or not _is_algebraic(expression) or any(map(_has_x_outside, expression.arguments))


def _is_entire(expression: Expression) -> bool:
    """Whether an expression is entire, judged by how it is written."""
    if not varies(expression) or expression.label in ENTIRE or is_exponential(expression):
        return True
    if isinstance(expression, Power):
        return type(count := expression.exponent.label) is int and count > 0 and _is_entire(expression.base)
    return isinstance(expression, Sum | Product) and all(map(_is_entire, expression.arguments))


def _has_no_recurrence(function: Expression, samples: Samples) -> bool:
    """Whether equally spaced values of a function obey no linear recurrence.

    Those of a sum of polynomials times exponentials do, so their Hankel matrix is singular.
    """
    evaluate, setting, order = Evaluator(to_primitives(function)), samples.setting, MOST_EXPONENTIALS + 1
    values = [evaluate({**setting, "x": START + STEP * index}, BITS)[0] for index in range(2 * order - 1)]
    with precision(BITS):
        determinant = acb_mat([values[row : row + order] for row in range(order)]).det()
        return bool(determinant.is_finite() and not determinant.contains(0))
