"""Writes an expression as a rational function of kernels that are closed under derivatives and whole shifts.

A classical polynomial or a Bessel function y has a companion w, which is its derivative but for a factor. Its
differential equation gives the derivative of w, and every function of a higher degree is a combination of the two. So
an identity between shifts and derivatives of such functions becomes one between polynomials.
"""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from symint.core.algebra.field import Field
from symint.core.algebra.quotients import together
from symint.core.expression import (
    ONE,
    ZERO,
    Call,
    Expression,
    Number,
    Power,
    add,
    call,
    fold,
    multiply,
    nodes,
    rebuild,
    substitute,
    symbol,
    terms_of,
)
from symint.core.expression.collecting import collect, distribute, expand
from symint.core.expression.derivative import derivative
from symint.core.expression.formulas import formula
from symint.core.expression.limits import TooLargeError
from symint.core.expression.primitives import definition_of
from symint.core.expression.sharing import lasting

MAX_SHIFT = 8
MAX_KERNELS = 24


@dataclass(frozen=True)
class Ladder:
    """The relations of a function y of the degree n, the parameters a and b, and the argument z."""

    equation: tuple[str, str, str]  # r, p and q in r*w' = p*y + q*w
    raising: tuple[str, str]  # p and q in y(n + 1) = p*y + q*w
    slope: str = "1"  # y'/w
    values: Mapping[int, str] = field(default_factory=dict)  # of a polynomial, at the zeros of r


def _at_both_ends(value: str) -> dict[int, str]:
    return {1: value, -1: f"(-1)**n*({value})"}


_BINOMIAL = "gamma(n + {0} + 1)/(gamma(n + 1)*gamma({0} + 1))"
_CYLINDER = Ladder(("z**2", "n**2 - z**2", "-z"), ("n/z", "-1"))
_FERRERS = Ladder(
    ("(1 - z**2)**2", "a**2 - n*(n + 1)*(1 - z**2)", "2*z*(1 - z**2)"),
    ("(n + 1)*z/(n - a + 1)", "(z**2 - 1)/(n - a + 1)"),
)
_WHITTAKER = ("z**2", "z**2/4 - n*z + a**2 - 1/4", "0")

POLYNOMIAL_LADDERS = {
    "legendre": Ladder(("1 - z**2", "-n*(n + 1)", "2*z"), ("z", "(z**2 - 1)/(n + 1)"), values=_at_both_ends("1")),
    "chebyshevt": Ladder(("1 - z**2", "-n", "z"), ("z", "z**2 - 1"), "n", _at_both_ends("1")),
    "chebyshevu": Ladder(
        ("1 - z**2", "-n*(n + 2)", "3*z"), ("(n + 2)*z/(n + 1)", "(z**2 - 1)/(n + 1)"), values=_at_both_ends("n + 1")
    ),
    "gegenbauer": Ladder(
        ("1 - z**2", "-n*(n + 2*a)", "(2*a + 1)*z"),
        ("(n + 2*a)*z/(n + 1)", "(z**2 - 1)/(n + 1)"),
        values=_at_both_ends(_BINOMIAL.format("2*a - 1")),
    ),
    "jacobi": Ladder(
        ("1 - z**2", "-n*(n + a + b + 1)", "a - b + (a + b + 2)*z"),
        (
            "(a - b + (2*n + a + b + 2)*z)/(2*(n + 1))",
            "(2*n + a + b + 2)*(z**2 - 1)/(2*(n + 1)*(n + a + b + 1))",
        ),
        values={1: _BINOMIAL.format("a"), -1: "(-1)**n*" + _BINOMIAL.format("b")},
    ),
    "laguerre": Ladder(("z", "-n", "z - 1"), ("(n + 1 - z)/(n + 1)", "z/(n + 1)"), values={0: "1"}),
    "assoc_laguerre": Ladder(
        ("z", "-n", "z - a - 1"), ("(n + a + 1 - z)/(n + 1)", "z/(n + 1)"), values={0: _BINOMIAL.format("a")}
    ),
    "hermite": Ladder(("1", "-2*n", "2*z"), ("2*z", "-1")),
}
LADDERS = {
    **POLYNOMIAL_LADDERS,
    "besselj": _CYLINDER,
    **dict.fromkeys(("assoc_legendre", "legenq"), _FERRERS),
    "hyperu": Ladder(("z", "n", "z - a"), ("1/(n - a + 1)", "z/(n*(n - a + 1))")),
    "whitw": Ladder(_WHITTAKER, ("z/2 - n", "-z")),
    "whitm": Ladder(_WHITTAKER, ("(n - z/2)/(n + a + 1/2)", "z/(n + a + 1/2)")),
    "bessely": _CYLINDER,
    "besseli": Ladder(("z**2", "n**2 + z**2", "-z"), ("-n/z", "1")),
    "besselk": Ladder(("z**2", "n**2 + z**2", "-z"), ("n/z", "-1")),
}


def at_call(template: Expression | str, node: Expression) -> Expression:
    """Returns a formula in n, a, b and z at the arguments of a call."""
    degree, *parameters, argument = node.arguments
    values = {"n": degree, "z": argument, **dict(zip("ab", parameters, strict=False))}
    return substitute(formula(template) if isinstance(template, str) else template, values)


@lasting
def raised(name: str, steps: int) -> tuple[Expression, Expression]:
    """Returns p and q in y(n + steps) = p*y + q*w, as formulas in n, a, b and z."""
    ladder = LADDERS[name]
    if steps < 2:
        return (formula(ladder.raising[0]), formula(ladder.raising[1])) if steps else (ONE, ZERO)
    (p, q), (r, of_y, of_w) = raised(name, steps - 1), map(formula, ladder.equation)
    slopes = derivative(p, "z") + q * of_y / r, derivative(q, "z") + p * formula(ladder.slope) + q * of_w / r
    own, other, slope = (formula(text, n=symbol("n") + steps - 1) for text in (*ladder.raising, ladder.slope))
    return together(own * p + other * slopes[0] / slope), together(own * q + other * slopes[1] / slope)


def companion_of(node: Expression) -> Expression:
    """Returns w for a call y. It is undefined where the second factor of `raising` is zero."""
    name, (degree, *others) = str(node.label), node.arguments
    if name == "hermite":
        return 2 * degree * call(name, degree - 1, *others)
    own, other = (at_call(text, node) for text in LADDERS[name].raising)
    return (call(name, degree + 1, *others) - own * node) / other


def whole_and_rest(expression: Expression) -> tuple[int, Expression]:
    """Returns the floor of its numeric term, and what is left without that."""
    expanded = expand(expression)
    whole = sum(math.floor(term.label) for term in terms_of(expanded) if isinstance(term, Number))
    return whole, distribute(expanded - whole)


class Kernel(NamedTuple):
    node: Expression
    is_companion: bool = False

    @property
    def meaning(self) -> Expression:
        return companion_of(self.node) if self.is_companion else self.node


class Kernels:
    """Names the transcendental parts that hold one of the variables. Sines, cosines and roots are left to a `Field`.

    A result equals its expression wherever both are defined. `expressions` fix the lowest degree of each function.
    """

    def __init__(self, expressions: Iterable[Expression], variables: Iterable[str]) -> None:
        self._variables = frozenset(variables)
        self._symbols: dict[Kernel, Expression] = {}
        self.named: dict[str, Kernel] = {}
        self._lowest: dict[Expression, int] = {}
        self._known: dict[Expression, Expression] = {}
        for node in nodes(*map(self._defined, expressions)):
            if isinstance(node, Call) and (node.label in LADDERS or node.label == "gamma"):
                whole, core = self._core(node)
                self._lowest[core] = min(whole, self._lowest.get(core, whole))

    def __call__(self, expression: Expression) -> Expression:
        return self._rewritten(self._defined(expression))

    def derivative(self, rewritten: Expression, variable: str) -> Expression:
        """Returns the derivative of a result. Raises `TooLargeError` if the variable is in a degree."""
        inner = (name for name in sorted(rewritten.symbols) if name in self.named)
        moving = [name for name in inner if variable in self.named[name].node.symbols]
        chained = (derivative(rewritten, name) * self._rate(self.named[name], variable) for name in moving)
        return add(derivative(rewritten, variable), *chained)

    def close(self, variable: str) -> None:
        """Names the kernels of all derivatives, in a fixed order."""
        for name in (names := list(self.named)):
            self.derivative(symbol(name), variable)
            names += [each for each in self.named if each not in names]

    def restored(self, rewritten: Expression, kept: Iterable[str] = ()) -> Expression:
        names = (rewritten.symbols & self.named.keys()).difference(kept)
        return substitute(rewritten, {name: self.named[name].meaning for name in names})

    def _defined(self, expression: Expression) -> Expression:
        def visit(node: Expression, arguments: list[Expression]) -> Expression:
            node = rebuild(node, arguments)
            if isinstance(node, Call) and node.label not in LADDERS and (definition := definition_of(node)):
                return fold(definition, visit)
            return node

        return fold(expression, visit)

    def _rewritten(self, node: Expression) -> Expression:
        if (found := self._known.get(node)) is None:
            found = self._known[node] = self._rewrite(node)
        return found

    def _rewrite(self, node: Expression) -> Expression:
        if not node.arguments:
            return node
        if isinstance(node, Power) and not isinstance(node.exponent, Number):
            # On principal branches, u**(p + q) is u**p*u**q for any u but zero.
            terms = terms_of(expand(node.exponent))
            rest = add(*(term for term in terms if not isinstance(term, Number)))
            numeric = (self._rewritten(node.base**term) for term in terms if isinstance(term, Number))
            return multiply(self._symbol(collect(node.base) ** rest) if rest is not ZERO else ONE, *numeric)
        if isinstance(node, Power) and not isinstance(node.exponent.label, int):
            return collect(self._rewritten(node.base) ** node.exponent)  # A field tells roots apart by their spelling.
        if not isinstance(node, Call):
            return rebuild(node, [self._rewritten(each) for each in node.arguments])
        if node.label == "exp":
            factors = (call("exp", term) for term in terms_of(expand(node.argument)))
            return multiply(*(self._symbol(each) if "x" in each.symbols else each for each in factors))
        if node.label in ("sin", "cos"):
            return _by_addition(terms_of(expand(node.argument)))[node.label == "cos"]
        if node.label in LADDERS or node.label == "gamma":
            return self._lowered(node)
        return self._symbol(collect(node))

    def _core(self, node: Call) -> tuple[int, Expression]:
        whole, rest = whole_and_rest(node.arguments[0])
        return whole, call(node.label, rest, *map(collect, node.arguments[1:]))

    def _lowered(self, node: Call) -> Expression:
        whole, core = self._core(node)
        steps = whole - (lowest := self._lowest.setdefault(core, whole))
        if not 0 <= steps <= MAX_SHIFT:
            raise TooLargeError
        base = call(node.label, degree := distribute(core.arguments[0] + lowest), *core.arguments[1:])
        if node.label == "gamma":
            return multiply(self._symbol(base), *(self._rewritten(degree + step) for step in range(steps)))
        return self._combination(base, *raised(node.label, steps))

    def _combination(self, node: Expression, own: Expression, other: Expression) -> Expression:
        parts = [(own, Kernel(node)), (other, Kernel(node, is_companion=True))]
        return add(
            *(self(at_call(factor, node)) * self._name(kernel) for factor, kernel in parts if factor is not ZERO)
        )

    def _symbol(self, node: Expression) -> Expression:
        return node if self._variables.isdisjoint(node.symbols) else self._name(Kernel(node))

    def _name(self, kernel: Kernel) -> Expression:
        if kernel not in self._symbols:
            if len(self.named) == MAX_KERNELS:
                raise TooLargeError
            self.named[name := f"kernel{len(self.named)}'"] = kernel  # no caller's symbol has such a name
            self._symbols[kernel] = symbol(name)
        return self._symbols[kernel]

    def _rate(self, kernel: Kernel, variable: str) -> Expression:
        node = kernel.node
        if isinstance(node, Power):
            return self._name(kernel) * self(collect(derivative(node.exponent * call("log", node.base), variable)))
        if node.label not in LADDERS:
            return self(collect(derivative(node, variable)))
        if any(variable in each.symbols for each in node.arguments[:-1]):
            raise TooLargeError
        ladder = LADDERS[str(node.label)]
        r, p, q = map(formula, ladder.equation)
        factors = (p / r, q / r) if kernel.is_companion else (ZERO, formula(ladder.slope))
        return self._combination(node, *factors) * self(collect(derivative(node.arguments[-1], variable)))


def _by_addition(angles: Iterable[Expression]) -> tuple[Expression, Expression]:
    """Returns the sine and the cosine of their sum."""
    sine: Expression = ZERO
    cosine: Expression = ONE
    for angle in angles:
        own = collect(call("sin", angle)), collect(call("cos", angle))
        sine, cosine = sine * own[1] + cosine * own[0], cosine * own[1] - sine * own[0]
    return sine, cosine


def cancels(rewritten: Expression) -> bool:
    """Whether a result of `Kernels` is zero as a fraction of polynomials, and so wherever it is defined."""
    return bool(Field.of(rewritten).convert(rewritten).numerator.is_zero())
