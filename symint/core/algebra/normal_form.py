"""The spelling in which models see an integrand: one factored fraction in `x`, its roots, `exp`, `log`, `sin`, `cos`.

Two spellings of one function of those, equal for positive `x`, get the same normal form. For other functions it
is a best effort. It takes `x` to be positive, so it may only feed a proposal: the verifier reads the original.
"""

from symint.core.algebra import polynomials
from symint.core.algebra.factoring import factor
from symint.core.algebra.field import Field, Generator
from symint.core.algebra.kernels import Rewriter
from symint.core.algebra.polynomials import Polynomial, Ratio
from symint.core.expression import Expression, add, divide, multiply, number, power
from symint.core.expression.formulas import formula
from symint.core.expression.limits import UndefinedError
from symint.core.expression.primitives import to_primitives
from symint.core.expression.signs import Sign, Signs

# Any change to what `normal_form` returns spoils trained models. Raise this with it, and keep the old form for them.
NORMAL_FORM_VERSION = 1


def normal_form(expression: Expression) -> Expression:
    """Raises `TooLargeError` or `UndefinedError` where there is none."""
    expression = Rewriter(Signs({"x": Sign.POSITIVE}))(to_primitives(expression))
    while True:
        field = Field.of(expression)
        ratio = _rationalised(field, field.convert(expression))
        if (doubled := _double_an_angle(field, ratio)) is None:
            return factor(field, ratio, fully=False).expression()
        expression = doubled


def _rationalised(field: Field, ratio: Ratio) -> Ratio:
    """Clears sines from the denominator, which makes the fraction unique."""
    for index, generator in enumerate(field.generators):
        if generator.kind == "sin" and ratio.denominator.degrees()[index]:
            conjugate = 2 * ratio.denominator.subs({index: 0}) - ratio.denominator
            numerator, denominator = (field.reduce(polynomials.product(side, conjugate)) for side in ratio)
            if denominator.is_zero():
                raise UndefinedError
            ratio = Ratio(numerator, denominator).cancelled()
    return ratio


def _double_an_angle(field: Field, ratio: Ratio) -> Expression | None:
    """The same function in sin(x) and cos(x), if it is written in half angles but has the whole angle's period."""
    for sine, generator in enumerate(field.generators):
        if generator.kind != "sin" or generator.unit.denominator % 2:
            continue
        cosine = field.index["cos", generator.core]
        degrees = {int(exponents[sine] + exponents[cosine]) for side in ratio for exponents in side.monoms()}
        if degrees != {0} and len(parities := {degree % 2 for degree in degrees}) == 1:
            padding = field.variables[cosine] ** parities.pop()
            return divide(*(_in_double_angle(field, side * padding, generator) for side in ratio))
    return None


def _in_double_angle(field: Field, polynomial: Polynomial, half: Generator) -> Expression:
    """Each term has even degree in the half angle's sine and cosine, and holds the sine at most once."""
    sine, cosine = field.index["sin", half.core], field.index["cos", half.core]
    angle = multiply(number(2 * half.unit), half.core)
    sine_times_cosine, cosine_squared = formula("sin(u)/2", u=angle), formula("(1 + cos(u))/2", u=angle)
    terms = []
    for exponents, coefficient in polynomial.terms():
        others = field.express(field.context.term(coefficient, exponents).subs({sine: 1, cosine: 1}))
        squares = int(exponents[cosine]) // 2
        terms.append(multiply(others, power(sine_times_cosine, int(exponents[sine])), power(cosine_squared, squares)))
    return add(*terms)
