"""Rewrites primitive functions into kernels with one spelling each, so that a `Field` can compare them.

Every identity here holds on principal branches wherever its left side is defined, for all real values of the
symbols that have the given signs. The verifier's proofs rest on that: add no rule that is only usually true.
"""

from collections.abc import Sequence
from fractions import Fraction
from functools import reduce

from symint.core.algebra import polynomials
from symint.core.algebra.factoring import Factored, factor
from symint.core.algebra.field import Field
from symint.core.algebra.polynomials import Ratio
from symint.core.expression import (
    HALF,
    IMAGINARY_UNIT,
    MINUS_ONE,
    ONE,
    PI,
    ZERO,
    Call,
    Constant,
    Expression,
    Number,
    Power,
    Rational,
    Sum,
    Symbol,
    add,
    call,
    divide,
    factors_of,
    fold,
    multiply,
    nodes,
    number,
    power,
    rebuild,
    split_coefficient,
    split_exponent,
    subtract,
)
from symint.core.expression.limits import UndefinedError
from symint.core.expression.sharing import lasting, table
from symint.core.expression.signs import Sign, Signs
from symint.core.expression.values import exponential_of_inverse, primes, sides_of_inverse, sine_and_cosine

MAX_MULTIPLE = 17  # of an inverse function


class Rewriter:
    """Call it on expressions made of primitives. It remembers its work, so use one for related expressions."""

    def __init__(self, signs: Signs | None = None) -> None:
        self._signs = signs or Signs()
        self._known: dict[Expression, Expression] = table(type(self).__name__, self._signs.key)

    def __call__(self, expression: Expression) -> Expression:
        return fold(expression, self._visit, self._known)

    def _visit(self, node: Expression, arguments: list[Expression]) -> Expression:
        if isinstance(node, Power):
            base, exponent = arguments
            if exponent.label == 2 and (whole := _doubled_inverse(node.base)):
                return (1 - self._sine_and_cosine(self(whole))[1]) / 2  # sin(t/2)**2 = (1 - cos(t))/2
            if isinstance(exponent.label, Fraction) and (side := _cosine_of_inverse(node.base)):
                return self(power(side[0], side[1] * exponent.label))  # (u**a)**c = u**(a*c) for a = ±1/2
            if not isinstance(exponent, Number):
                return self._exp(multiply(exponent, self._log(base)))
            return self._power(base, exponent.label)
        if not isinstance(node, Call):
            return rebuild(node, arguments)
        argument = arguments[0]
        match node.label:
            case "exp":
                return self._exp(argument)
            case "log":
                return self._log(argument)
            case "sin" | "cos":
                sine, cosine = self._sine_and_cosine(argument)
                return sine if node.label == "sin" else cosine
            case "Abs" | "sign":
                return self._modulus_or_sign(node.label, argument)
            case "conjugate":
                return argument if self._signs.is_real(argument) else call("conjugate", argument)
        return call(node.label, *(_factored(each).expression() for each in arguments))

    def _sine_and_cosine(self, angle: Expression) -> tuple[Expression, Expression]:
        return reduce(_add_angles, map(self._of_one_term, self._angles(_expand(angle))))

    def _angles(self, terms: Sequence[Expression]) -> Sequence[Expression]:
        return terms

    def _of_one_term(self, term: Expression) -> tuple[Expression, Expression]:
        """sin(asin(u)) = u and cos(asin(u)) = sqrt(1 - u**2), and so for atan; sin(I*t) = I*sinh(t)."""
        count, core = split_coefficient(term)
        if (
            core.label in ("asin", "atan")
            and count in range(-MAX_MULTIPLE, MAX_MULTIPLE)
            and (sides := sides_of_inverse(core))
        ):
            sine, cosine = map(self, sides)
            return reduce(_add_angles, [(sine if count > 0 else -sine, cosine)] * abs(int(count)))
        if sign := _sign_in(term):
            sine, cosine = self._sine_and_cosine(_without(term, sign))
            return sign * sine, cosine
        if IMAGINARY_UNIT in factors_of(term):
            rising = self._exp(_without(term, IMAGINARY_UNIT))
            return IMAGINARY_UNIT * (rising - 1 / rising) / 2, (rising + 1 / rising) / 2
        return sine_and_cosine(term)

    def _exp(self, argument: Expression) -> Expression:
        """exp(a + b) = exp(a)*exp(b); exp(c*log(u)) = u**c; exp(I*t) = cos(t) + I*sin(t)."""
        factors, angles = [], []
        for term in _expand(argument):
            coefficient, core = split_coefficient(term)
            if isinstance(core, Call) and core.label == "log":
                factors.append(self._power(core.argument, coefficient))
            elif factors_of(term).count(IMAGINARY_UNIT) == 1:
                angles.append(_without(term, IMAGINARY_UNIT))
            elif sign := _sign_in(term):
                rising = self._exp(_without(term, sign))
                factors.append(((1 + sign) * rising + (1 - sign) / rising) / 2)
            elif algebraic := exponential_of_inverse(term):
                factors.append(self(algebraic))
            elif term is not ZERO:
                factors.append(call("exp", term))
        for sine, cosine in map(self._of_one_term, self._angles(angles)):
            factors.append(add(cosine, multiply(IMAGINARY_UNIT, sine)))
        return multiply(*factors)

    def _log(self, argument: Expression) -> Expression:
        """log(p*u) = log(p) + log(u) for positive p; log(exp(t)) = t for real t; log(u**c) = c*log(u) for 0 < c < 1."""
        terms = []
        for base, exponent in self._split_positive(argument):
            if base is ZERO:
                raise UndefinedError
            if base is MINUS_ONE:
                logarithm = multiply(IMAGINARY_UNIT, PI)
            elif self._is_real_exponential(base):
                logarithm = base.arguments[0]
            elif _is_root(base):
                logarithm = multiply(base.arguments[1], call("log", base.arguments[0]))
            else:
                logarithm = call("log", base)
            terms.append(multiply(number(exponent), logarithm))
        return add(*terms)

    def _power(self, base: Expression, exponent: Rational) -> Expression:
        """(p*u)**c = p**c*u**c for positive p; exp(t)**c = exp(c*t) for real t; (u**a)**c = u**(a*c) for 0 < a < 1."""
        if exponent.denominator == 1 or (isinstance(base, Symbol) and self._signs.of(base) is not Sign.NEGATIVE):
            return power(base, exponent)
        factors: list[Expression] = []
        for part, count in self._split_positive(base):
            share = exponent * count
            if self._is_real_exponential(part):
                factors.append(call("exp", multiply(number(share), part.arguments[0])))
                continue
            if _is_root(part):
                part, share = part.arguments[0], share * part.arguments[1].label
            if part is ZERO and share < 0:
                raise UndefinedError
            whole, rest = divmod(share, 1)
            root = IMAGINARY_UNIT if part is MINUS_ONE and rest == HALF.label else power(part, rest)
            factors += [power(part, whole) if whole else ONE, root if rest else ONE]
        return multiply(*factors)

    def _modulus_or_sign(self, name: str, argument: Expression) -> Expression:
        """Both are multiplicative, and Abs(u) = u*sign(u) for real u."""
        factored = _factored(argument)
        coefficient = factored.coefficient
        factors: list[Expression] = [
            number(abs(coefficient) if name == "Abs" else (coefficient > 0) - (coefficient < 0))
        ]
        for base, exponent in factored.factors():
            if self._signs.is_real(base):
                value = self._modulus(base) if name == "Abs" else self._real_sign(base)
            else:  # spelled without `sign`, which a field takes to be 1 or -1
                value = call("Abs", base) if name == "Abs" else divide(base, call("Abs", base))
            is_real_modulus = name == "Abs" and self._signs.is_real(base)
            factors.append(
                power(base, exponent) * power(self._real_sign(base), abs(exponent))
                if is_real_modulus
                else power(value, exponent)
            )
        return multiply(*factors)

    def _real_sign(self, real: Expression) -> Expression:
        known = self._signs.of(real).value
        if known or (isinstance(real, Call) and real.label == "sign"):
            return number(known) if known else real
        return call("sign", real)

    def _modulus(self, real: Expression) -> Expression:
        return multiply(real, self._real_sign(real))

    def _split_positive(self, expression: Expression) -> list[tuple[Expression, int]]:
        """Factors as (base, exponent). All bases are positive but at most one, whose exponent is 1."""
        if isinstance(expression, Symbol) and self._signs.of(expression) is not Sign.NEGATIVE:
            return [(expression, 1)]
        factored = _factored(expression)
        if not factored.coefficient:
            return [(ZERO, 1)]
        positive: list[tuple[Expression, int]] = [*primes(abs(factored.coefficient))]
        others: list[Expression] = [MINUS_ONE] if factored.coefficient < 0 else []
        for base, exponent in factored.factors():
            sign = self._signs.of(base)
            if sign is Sign.UNKNOWN:
                others.append(power(base, exponent))
                continue
            odd = exponent % 2
            if odd and sign is not Sign.POSITIVE:
                others.append(base if sign is Sign.REAL else MINUS_ONE)
            if even := exponent - (odd if sign is Sign.REAL else 0):
                positive.append((self._modulus(base), even))
        rest = multiply(*others)
        return positive if rest is ONE else [*positive, (rest, 1)]

    def _is_real_exponential(self, expression: Expression) -> bool:
        return isinstance(expression, Call) and expression.label == "exp" and self._signs.is_real(expression.argument)


class WholeAngleRewriter(Rewriter):
    """Leaves `sin(a + b*x)` as one kernel, whose zeros are then easy to find."""

    def _sine_and_cosine(self, angle: Expression) -> tuple[Expression, Expression]:
        return sine_and_cosine(_factored(angle).expression()) if angle.symbols else super()._sine_and_cosine(angle)

    def _angles(self, terms: Sequence[Expression]) -> Sequence[Expression]:
        return _joined(terms)


class LiteralRewriter(Rewriter):
    """Leaves each root and logarithm whole, and if asked each angle. It finds fewer identities, and is far quicker with
    many parameters. That suits an answer that was built from its integrand's own parts."""

    def __init__(self, keeps_angles: bool) -> None:
        super().__init__()
        self._known, self._keeps_angles = {}, keeps_angles
        self._bases: list[Expression] = []

    def _angles(self, terms: Sequence[Expression]) -> Sequence[Expression]:
        return _joined(terms) if self._keeps_angles else terms

    def _log(self, argument: Expression) -> Expression:
        if not argument.symbols or self._is_real_exponential(argument):
            return super()._log(argument)
        scale, spelling = self._spelling(argument)
        return super()._log(scale) + call("log", spelling)

    def _power(self, base: Expression, exponent: Rational) -> Expression:
        if exponent.denominator == 1 or not base.symbols or self._is_real_exponential(base):
            return super()._power(base, exponent)
        scale, spelling = self._spelling(base)
        return super()._power(scale, exponent) * power(spelling, exponent)

    def _spelling(self, expression: Expression) -> tuple[Expression, Expression]:
        """A positive number, times the first such expression that was met. Where the generators have relations, lowest
        terms are not unique."""
        field = Field.of(expression)
        numerator, denominator = field.convert(expression)
        if numerator.is_zero():
            raise UndefinedError
        (top, numerator), (bottom, denominator) = numerator.primitive(), denominator.primitive()
        scale, spelling = Fraction(int(top), int(bottom)), divide(field.express(numerator), field.express(denominator))
        for other in self._bases if spelling not in self._bases else ():
            if other.symbols == spelling.symbols and (both := Field.of(spelling, other)).relations:
                (a, b), (c, d) = both.convert(spelling), both.convert(other)
                left, right = both.reduce(polynomials.product(a, d)), both.reduce(polynomials.product(b, c))
                above, below = left.leading_coefficient(), right.leading_coefficient()
                if above * below > 0 and left * below == right * above:
                    return number(scale * int(above) / int(below)), other
        self._bases.append(spelling)
        return number(scale), spelling


def _joined(angles: Sequence[Expression]) -> Sequence[Expression]:
    """Those that are algebraic become one."""
    plain = [term for term in angles if not any(isinstance(node, Call | Constant) for node in nodes(term))]
    if len(plain) < 2:
        return angles
    return [_factored(add(*plain)).expression(), *(term for term in angles if term not in plain)]


def _doubled_inverse(sine: Expression) -> Expression | None:
    """Returns t, if this is the sine of ±t/2 and t is an arcsine or an arctangent."""
    if not (isinstance(sine, Call) and sine.label == "sin"):
        return None
    share, angle = split_coefficient(sine.argument)
    return angle if abs(share) == HALF.label and isinstance(angle, Call) and angle.label in ("asin", "atan") else None


def _cosine_of_inverse(expression: Expression) -> tuple[Expression, Fraction] | None:
    """Returns the base and the exponent of cos(t), if this is 1 - 2*sin(t/2)**2 for an arcsine or an arctangent t."""
    if not (isinstance(expression, Sum) and len(expression.arguments) == 2 and ONE in expression.arguments):
        return None
    weight, square = split_coefficient(next(each for each in expression.arguments if each is not ONE))
    sine, count = split_exponent(square)
    if (weight, count) != (-2, 2) or not (angle := _doubled_inverse(sine)):
        return None
    side = 1 if angle.label == "asin" else -1
    return 1 - side * angle.arguments[0] ** 2, Fraction(side, 2)


def _without(product: Expression, factor: Expression) -> Expression:
    return multiply(*(part for part in factors_of(product) if part is not factor))


def _sign_in(product: Expression) -> Expression | None:
    return next((part for part in factors_of(product) if isinstance(part, Call) and part.label == "sign"), None)


def _is_root(expression: Expression) -> bool:
    return isinstance(expression, Power) and 0 < expression.exponent.label < 1


def _factored(expression: Expression) -> Factored:
    field = Field.of(expression)
    return factor(field, field.convert(expression), fully=True)


@lasting
def _expand(expression: Expression) -> tuple[Expression, ...]:
    """The terms of an expression over its common denominator."""
    multiple, core = split_coefficient(expression)
    if multiple and isinstance(core, Symbol):
        return (expression,)
    field = Field.of(expression)
    numerator, denominator = field.convert(expression)
    if numerator.is_zero():
        return (ZERO,)
    terms = [field.context.term(coefficient, exponents) for exponents, coefficient in numerator.terms()]
    return tuple(factor(field, Ratio(term, denominator).cancelled(), fully=False).expression() for term in terms)


def _add_angles(
    first: tuple[Expression, Expression], second: tuple[Expression, Expression]
) -> tuple[Expression, Expression]:
    (sine, cosine), (other_sine, other_cosine) = first, second
    return (
        add(multiply(sine, other_cosine), multiply(cosine, other_sine)),
        subtract(multiply(cosine, other_cosine), multiply(sine, other_sine)),
    )
