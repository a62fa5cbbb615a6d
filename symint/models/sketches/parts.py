"""The sketch of an integrand, and the named parts that an answer's sketch may refer to."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence

from symint.core.algebra import polynomials
from symint.core.algebra.factoring import factor
from symint.core.algebra.field import Field
from symint.core.algebra.polynomials import Polynomial, Ratio
from symint.core.algebra.quotients import rationalised
from symint.core.expression import (
    ONE,
    Call,
    Expression,
    Rational,
    Sum,
    add,
    call,
    factors_of,
    multiply,
    nodes,
    number,
    power,
    rebuild,
    split_exponent,
    symbol,
)
from symint.core.expression.angles import in_sines
from symint.core.expression.collecting import collect
from symint.core.expression.formulas import formula
from symint.core.expression.limits import TooLargeError
from symint.models.known_functions import VERSION_1
from symint.models.sketches.kernels import Kernels, UnsketchableError, varies

# Any change to what a sketch looks like spoils trained models and stored corpora. Raise this with it.
SKETCH_VERSION = 1
MAX_PARTS, MAX_DEGREE = 9, 14
UNARY_TOKENS = frozenset(
    [f"{letter}{index}" for letter in "Sz" for index in range(1, MAX_PARTS + 1)]
    + [f"p{degree}" for degree in range(1, MAX_DEGREE + 1)]
    + ["also"]
)
LEAF_TOKENS = ("x", "rising", "falling", *(f"s{index}" for index in range(1, MAX_PARTS + 1)))
X = symbol("x")
# What the derivative of an inverse function brings in. An answer is likely to need it, though the integrand lacks it.
_COMPANIONS = (
    dict.fromkeys(("asin", "acos"), "sqrt(1 - u**2)")
    | dict.fromkeys(("asec", "acsc", "acosh"), "sqrt(u**2 - 1)")
    | dict.fromkeys(("atan", "acot"), "1/(1 + u**2)")
    | dict.fromkeys(("atanh", "acoth"), "1/(1 - u**2)")
    | {"asinh": "sqrt(1 + u**2)"}
)


class Sketch:
    """`question` is what a model reads. `parts` are what s1, s2... stand for, with their arguments hidden."""

    def __init__(self, integrand: Expression) -> None:
        integrand = in_sines(collect(integrand))
        if any(isinstance(node, Call) and varies(node) and node.label not in VERSION_1 for node in nodes(integrand)):
            raise UnsketchableError
        self.kernels = kernels = Kernels(integrand)
        whole, arguments = kernels.hide(integrand), list[Expression]()
        inverses = (node for node in nodes(integrand) if isinstance(node, Call) and varies(node))
        companions = [
            formula(_COMPANIONS[each.label], u=each.argument) for each in inverses if each.label in _COMPANIONS
        ]
        companions = [kernels.hide(in_sines(collect(each))) for each in companions]
        while len(arguments) < len(kernels.hidden):
            arguments += [kernels.hide(each) for each in list(kernels.hidden.values())[len(arguments) :]]
        self._forms = [X, whole, *arguments, *companions]
        field = Field.of(*self._forms)
        self._sums = self._written_sums(field, arguments)
        self.parts: list[Expression] = []
        self._bodies: dict[Expression, Expression] = {}
        self._aliases: dict[Expression, Expression] = {}
        self._is_closed = False
        question = self.write(field, field.absorb(whole))
        for companion in companions:
            named = len(self.parts)
            written = self.write(field, field.absorb(companion))
            if len(self.parts) > named:
                question = multiply(question, call("also", written))
        self.question = self._introduced(question)
        self._is_closed = True

    def field_with(self, *expressions: Expression) -> Field:
        return Field.of(*self._forms, *expressions)

    def _written_sums(self, field: Field, arguments: list[Expression]) -> list[Expression]:
        """Radicands and arguments first, and then the irreducible factors of sums that are raised to a power."""
        radicands = [generator.core for generator in field.generators if generator.kind == "root"]
        sums = [field.absorb(each).numerator for each in (*radicands, *arguments) if varies(each)]
        for base, count in map(split_exponent, nodes(*self._forms)):
            if isinstance(base, Sum) and varies(base) and (count < 0 or count > 2) and isinstance(count, int):
                whole = Ratio(field.absorb(base).numerator, field.one)
                sums += [part for part, _ in factor(field, whole, fully=True).polynomials]
        distinct = {str(_primitive(each)): field.express(each) for each in sums[::-1] if len(each) > 1}
        firsts = dict.fromkeys(str(_primitive(each)) for each in sums if len(each) > 1)
        return [distinct[key] for key in firsts if varies(distinct[key])]

    def write(self, field: Field, ratio: Ratio, own: Expression | None = None) -> Expression:
        """As powers of generators and of parts, and one sum whose coefficients are not shown."""
        powers: dict[Expression, Rational] = defaultdict(int)
        rest = []
        for side, polynomial in zip((1, -1), ratio, strict=True):
            for part in (each for each in self._sums if each is not own):
                polynomial, count = _divide_out(field, polynomial, field.absorb(part).numerator)
                if count:
                    powers[self._name(part)] += side * count
            factored = factor(field, Ratio(polynomial, field.one), fully=side < 0)
            for index, count in factored.monomial.items():
                for base, exponent in self._generator(field, index):
                    powers[base] += side * count * exponent
            for found, count in factored.polynomials:
                if varies(written := field.express(found)):
                    if side > 0 and (count == 1 or self._is_closed):
                        rest.append(polynomials.power(found, count))
                    else:
                        powers[self._name(written)] += side * count
        factors = [power(base, count) for base, count in sorted(powers.items(), key=self._place) if count]
        return multiply(*factors, *([self._blurred(field, polynomials.product_of(rest))] if rest else []))

    def _place(self, item: tuple[Expression, Rational]) -> tuple[object, ...]:
        base = item[0]
        return (
            base is not X,
            isinstance(base, Call),
            base.label if isinstance(base, Call) else "",
            self._depth(base),
            item[1],
        )

    def _depth(self, node: Expression) -> int:
        return node.size + sum(self._bodies[symbol(name)].size for name in node.symbols if symbol(name) in self._bodies)

    def _generator(self, field: Field, index: int) -> Iterator[tuple[Expression, Rational]]:
        kind, core, unit = field.generators[index]
        if not varies(core):
            return
        if kind == "symbol":
            yield X, unit
        elif kind == "root":
            yield self._name(core), unit
            scale = Ratio(field.absorb(core).denominator, field.one)  # the field's variable is the root times this
            yield from (split_exponent(each) for each in factors_of(self.write(field, scale)) if each is not ONE)
        elif kind in ("other", "sign"):
            if not isinstance(core, Call) or core.argument.label not in self.kernels.hidden:
                raise UnsketchableError
            yield call(core.label, self._name(self.kernels.hide(self.kernels.hidden[core.argument.label]))), 1
        else:
            argument = self._name(self.kernels.hide(self.kernels.hidden[core.label]))
            yield (call(kind, argument), unit) if kind == "exp" else (call(kind, multiply(number(unit), argument)), 1)

    def _name(self, part: Expression) -> Expression:
        """Equal parts get one name, however they are spelled."""
        field = self.field_with()
        if part not in self._aliases:
            try:
                part_ratio = field.absorb(part)
            except TooLargeError:
                raise UnsketchableError from None
            self._aliases[part] = next((each for each in self.parts if field.absorb(each) == part_ratio), part)
        if (part := self._aliases[part]) not in self.parts:
            if self._is_closed or len(self.parts) == MAX_PARTS:
                raise UnsketchableError
            self.parts.append(part)
            name = symbol(f"s{len(self.parts)}")
            self._bodies[name] = ONE
            self._bodies[name] = self._body(field, part)
        return symbol(f"s{self.parts.index(part) + 1}")

    def _body(self, field: Field, part: Expression) -> Expression:
        ratio = field.absorb(part)
        shape = _primitive(ratio.numerator)
        own = next((each for each in self._sums if _primitive(field.absorb(each).numerator) == shape), None)
        return multiply(*_signs_of(field, ratio), self.write(field, ratio, own))

    def _blurred(self, field: Field, polynomial: Polynomial) -> Expression:
        """Its terms, gathered into polynomials in x, or else in the generator with the most powers."""
        varying = [index for index, each in enumerate(field.generators) if varies(each.core)]
        terms = {tuple(int(exponents[index]) for index in varying) for exponents in polynomial.monoms()}
        spread = [len(set(column)) for column in zip(*terms, strict=True)]
        kinds = [field.generators[index].kind for index in varying]
        main = max(range(len(varying)), key=lambda each: (kinds[each] == "symbol" and spread[each] > 1, spread[each]))
        # Whole powers of x are gathered, and the fractional ones are told apart.
        period = field.generators[varying[main]].unit.denominator if kinds[main] == "symbol" else 1
        groups: dict[tuple[int, ...], list[int]] = defaultdict(list)
        for term in terms:
            groups[(*term[:main], term[main] % period, *term[main + 1 :])].append(term[main] - term[main] % period)

        def monomial(exponents: Sequence[tuple[int, int]]) -> Expression:
            powers: dict[Expression, Rational] = defaultdict(int)
            for column, count in exponents:
                for base, exponent in self._generator(field, varying[column]) if count else ():
                    powers[base] += count * exponent
            return multiply(*(power(base, count) for base, count in sorted(powers.items(), key=self._place) if count))

        written = []
        for others, counts in groups.items():
            step = math.gcd(*counts) if len(counts) > 2 or len(groups) == 1 else period
            if (degree := max(counts) // (step or 1)) > MAX_DEGREE and len(counts) > 1:
                raise UnsketchableError
            first = monomial([(main, step if len(counts) > 1 else counts[0])])
            first = call(f"p{degree}", first) if len(counts) > 1 else first
            written.append(multiply(first, monomial(list(enumerate(others)))))
        return add(*sorted(written, key=lambda each: (self._depth(each), each.digest)))

    def _introduced(self, question: Expression) -> Expression:
        """Numbers the parts in the order in which they are read, and shows each one's body the first time."""
        order: list[Expression] = []

        def rewrite(node: Expression) -> Expression:
            if node not in self._bodies:
                return rebuild(node, [rewrite(each) for each in node.arguments])
            if node in order:
                return symbol(f"s{order.index(node) + 1}")
            order.append(node)
            return call(f"S{len(order)}", rewrite(self._bodies[node]))

        question = rewrite(question)
        self.parts = [self.parts[int(name.label[1:]) - 1] for name in order]
        self._bodies = {symbol(f"s{index}"): self._bodies[name] for index, name in enumerate(order, 1)}
        self._sums = [each for each in self._sums if self._aliases.get(each) in self.parts]
        return question


def _primitive(polynomial: Polynomial) -> Polynomial:
    return polynomial / polynomial.term_content() * (1 if polynomial.leading_coefficient() > 0 else -1)


def _divide_out(field: Field, polynomial: Polynomial, divisor: Polynomial) -> tuple[Polynomial, int]:
    """The quotient is right up to a constant."""
    count, divisor = 0, divisor / divisor.term_content()
    is_reduced = any(divisor.degrees()[index] > 0 for index in field.relations)
    while len(polynomial) > 1 and len(divisor) > 1:
        whole, rest = divmod(polynomial, divisor)
        if not rest.is_zero():
            if not is_reduced:
                break
            # Reduction by sin² + cos² = 1, or by a root's relation, may have hidden the factor.
            whole, below = rationalised(field, Ratio(polynomial, divisor))
            if not below.is_constant():
                break
            # Such as x + sqrt(x**2 + 1), whose reciprocal is a polynomial too, so that it divides anything for ever.
            if whole.total_degree() >= polynomial.total_degree() and _is_unit(field, divisor):
                break
        polynomial, count = whole, count + 1
    return polynomial, count


def _is_unit(field: Field, polynomial: Polynomial) -> bool:
    return bool(rationalised(field, Ratio(field.one, polynomial)).denominator.is_constant())


def _signs_of(field: Field, ratio: Ratio) -> list[Expression]:
    """What decides among atan, atanh, asin and asinh: whether a sum can vanish, and whether it falls."""
    varying = [index for index, each in enumerate(field.generators) if varies(each.core)]
    by_degree = {int(sum(term[index] for index in varying)): int(each) for term, each in ratio.numerator.terms()}
    degrees = sorted(by_degree, reverse=True)
    coefficients = [by_degree[degree] for degree in degrees]
    if len(coefficients) < 2 or max(degrees) < 2:
        return []
    vanishes = len({each > 0 for each in coefficients}) > 1
    if degrees == [2, 1, 0]:
        vanishes = coefficients[1] ** 2 > 4 * coefficients[0] * coefficients[2]
    return [symbol("falling" if coefficients[0] < 0 else "rising")] if vanishes else []
