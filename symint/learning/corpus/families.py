"""Random integrands of the kinds that fill tables of integrals: products of powers of binomials and trinomials, in x
or in one function of x, with letters or numbers for coefficients."""

from collections.abc import Mapping
from random import Random

from symint.core.expression import Expression
from symint.core.expression.collecting import collect
from symint.core.syntax.parser import parse
from symint.learning.corpus.random_functions import pick

_LETTERS, _EXPONENT_LETTERS = "abcdfghjkABCDFG", "mnpqrs"
_CIRCULAR = {"sin": 5, "cos": 4, "tan": 3.5, "sec": 4, "cot": 1, "csc": 1}
_HYPERBOLIC = {"sinh": 3, "cosh": 2, "tanh": 2, "sech": 1, "coth": 1, "csch": 0.7}
_INVERSE = {"asin": 4, "acos": 1.5, "atan": 4, "acot": 1, "asec": 1, "acsc": 0.5}
_INVERSE |= {"asinh": 2.5, "acosh": 2.5, "atanh": 3, "acoth": 1.5, "asech": 0.7, "acsch": 0.7}
_SPECIAL = ("erf", "erfc", "erfi", "fresnels", "fresnelc", "Ei", "Si", "Ci", "Shi", "Chi", "LambertW")


def family_integrand(random: Random) -> Expression:
    """Raises `InputError` if its numbers happen to make it undefined."""
    draw = _Draw(random)
    families = {draw.algebraic: 36, draw.trigonometric: 34, draw.inverse: 14, draw.logarithmic: 7}
    factors = pick(random, families | {draw.exponential: 6, draw.special: 2})()
    return collect(parse("*".join(f"({factor})" for factor in factors)))


class _Draw:
    """Each family gives the factors of one integrand, as text."""

    def __init__(self, random: Random) -> None:
        self._random = random
        self._letters, self._exponents = list(_LETTERS), list(_EXPONENT_LETTERS)
        self._numbers = pick(random, {0.0: 7, 1.0: 2.5, 0.5: 0.5})  # the share of coefficients that are numbers

    def _pick(self, weights: Mapping[str, float]) -> str:
        return pick(self._random, weights)

    def _some(self, weights: dict[int, float]) -> range:
        return range(pick(self._random, weights))

    def _fill(self, templates: Mapping[str, float], **given: str) -> str:
        """In a template, each of `{a}` to `{d}` is a fresh coefficient, and `{n}` a fresh degree."""
        template = self._pick(templates)
        fresh = {name: self.coefficient() for name in "abcd" if f"{{{name}}}" in template}
        return template.format(**fresh | ({"n": self.degree()} if "{n}" in template else {}) | given)

    def coefficient(self) -> str:
        if self._letters and self._random.random() >= self._numbers:
            return self._letters.pop(0)
        return f"({pick(self._random, {1: 2, -1: 1}) * self._random.choice((1, 1, 1, 1, 2, 2, 3, 3, 4, 5, 7, 9))})"

    def _symbolic(self) -> str:
        return self._exponents.pop(0) if self._exponents else "2"

    def degree(self) -> str:
        degree = self._pick({"2": 8, "3": 4, "4": 3, "5": 0.4, "6": 0.6, "8": 0.3, "(-1)": 1, "(-2)": 0.5, "n": 3})
        return self._pick({"(1/2)": 2, "(1/3)": 1}) if self._random.random() < 0.05 else degree.replace("n", "t")

    def power(self, base: str, whole: float = 10) -> str:
        """`whole` is the weight of whole exponents."""
        sign, height = self._pick({"": 1, "-": 1}), pick(self._random, {1: 10, 2: 6, 3: 4, 4: 2, 5: 1, 6: 0.6, 7: 0.3})
        kinds = {f"{sign}{height}": whole, f"{sign}{2 * min(height, 5) - 1}/2": 6, "symbolic": 1.2}
        kinds |= {f"{sign}{self._random.choice((1, 1, 2, 4, 5))}/3": 0.6, f"{sign}{2 * height - 1}/4": 0.3}
        return f"({base})**({self._symbolic() if (kind := self._pick(kinds)) == 'symbolic' else kind})"

    def line(self) -> str:
        return self._fill({"{a} + {b}*x": 8, "x": 1 + 12 * self._numbers, "{a}*x": 0.6})

    def monomial(self) -> str:
        return self.power("x", whole=50) if self._random.random() < 0.8 else self.power(f"{self.coefficient()}*x", 1)

    def algebraic(self) -> list[str]:
        """Draws the factors of an algebraic integrand.

        Its polynomials mostly share one power of x, and some share a root.
        """
        t = self._fill({"x": 5, "x**{n}": 6})
        shared = {name: self.coefficient() for name in "ab"} if self._random.random() < 0.15 else {}
        related = {"{a} + {b}*{t}": 4, "{a} - {b}*{t}": 1, "{a}*{c} - {b}*{c}*{t}": 1, "{a}**2 - {b}**2*{t}**2": 1}
        related |= {
            "{a}**2 + 2*{a}*{b}*{t} + {b}**2*{t}**2": 2,
            "{a}*{c} + ({b}*{c} + {a}*{d})*{t} + {b}*{d}*{t}**2": 2,
        }
        plain = {"{a} + {b}*{t}": 14, "{a} + {b}*{t} + {c}*{t}**2": 4.5, "{a} + {b}*{t}**2": 1.5, "{a} + {b}*x": 1}
        plain |= {"{a}*{t} + {b}*{t}**2": 1, "{a}*x + {b}*{t}": 0.3, "{a} + {b}*x + {c}*x**2 + {d}*x**3": 0.4}
        plain |= {
            "{a} + {b}*sqrt({c} + {d}*x)": 0.25,
            "{a}*x + sqrt({b} + {c}*x**2)": 0.25,
            "{a} + {b}*({c} + x)**{n}": 0.3,
        }
        plain |= {"({a} + {b}*{t})/({c} + {d}*{t})": 0.3, "sqrt({a} + {b}*x) + sqrt({c} + {d}*x)": 0.1}
        bases = [self._fill(related if shared else plain, t=t, **shared) for _ in self._some({1: 4, 2: 6, 3: 2.5})]
        factors = [self.power(base, 8 + 6 * place) for place, base in enumerate(bases)]
        return factors + ([self.monomial()] if self._random.random() < (0.85, 0.5, 0.1)[len(bases) - 1] else [])

    def trigonometric(self) -> list[str]:
        """Draws the factors of a trigonometric or hyperbolic integrand.

        Its functions share one argument, and its sums mostly hold the same function.
        """
        names = _CIRCULAR if self._random.random() < 0.8 else _HYPERBOLIC
        has_x = self._random.random() < 0.17
        inner = {"{a} + {b}*x**{n}": 3, "{a} + {b}*log({c}*x**{n})": 1, "{a} + {b}*x + {c}*x**2": 0.4}
        angle = self._fill(inner) if has_x and self._random.random() < 0.35 else self.line()
        main, scale = f"{self._pick(names)}({angle})", self.coefficient()

        def other() -> str:
            return main if self._random.random() < 0.3 else f"{self._pick(dict.fromkeys(names, 1))}({angle})"

        sums: dict[str, float] = {"{a} + {b}*{t}": 8, "{s} + {s}*{t}": 6, "{a} - {a}*{t}": 1.5, "{a} + {b}*{t}**2": 2.5}
        sums |= {"{a} + {b}*{t}**{n}": 0.5, "{a}*{t} + {b}*{u}": 0.5, "{a} + {b}*{t} + {c}*{u}": 0.3}
        sums |= {"{s} + I*{s}*{t}": 6} if main.startswith("tan(") else {}
        whole = 40 if has_x else 10
        factors = [
            self.power(self._fill(sums, t=main, u=other(), s=scale), whole) for _ in self._some({0: 2, 1: 7, 2: 1.5})
        ]
        for _ in self._some({0: 1, 1: 6, 2: 0.6} if factors else {1: 1, 2: 3}):
            base = self._fill({"{t}": 70 if has_x else 7, "{a}*{t}": 2.5, "{a}*{t}**{n}": 0.3}, t=(function := other()))
            factors.append(self.power(base, 4 * whole if base == function else 1))
        if has_x:
            monomial = self._fill({"x": 1, "{a} + {b}*x": 1})
            exponent = self._pick({"1": 3, "2": 3, "3": 2, "-1": 1, "-2": 1, "m": 0.5})
            return [*factors[:2], f"({monomial})**({exponent})"]
        extra = {"1": 14, "{a} + {b}*{t}": 2, "{a} + {b}*{t}**2": 1, "{a} + {b}*{t} + {c}*{t}**2": 1.5}
        return [
            *factors,
            self._fill(extra | {"{u}": 0.3, "exp({a}*x)": 0.3}, t=main, u=f"{self._pick(names)}(2*({angle}))"),
        ]

    def _beside(self, templates: Mapping[str, float], **given: str) -> list[str]:
        """What a transcendental function is multiplied by."""
        sums = [self._fill(templates, **given) for _ in self._some({0: 4, 1: 6})]
        monomial = self.power("x", whole=150) if self._random.random() < 0.75 else "1"
        return [*(self.power(each, 10 if "**2*x" in each else 40) for each in sums), monomial]

    def _outer_power(self, base: str) -> str:
        exponent = self._pick({"1": 12, "2": 5, "3": 2, "-1": 1, "-2": 0.7, "1/2": 0.5, "-3/2": 0.3, "3/2": 0.3})
        return f"({base})**({exponent})"

    def inverse(self) -> list[str]:
        name, scale = self._pick(_INVERSE), self.coefficient()
        argument = self._fill({"{s}*x": 12, "{a} + {s}*x": 2, "{s}*x**{n}": 1.5, "tanh({a} + {s}*x)": 0.3}, s=scale)
        side = "+" if name in ("atan", "acot", "asinh", "acsch") else "-"
        beside = {
            f"{{a}} {side} {{a}}*{{s}}**2*x**2": 8,
            "{a} + {b}*x**2": 2.5,
            "{a} + {b}*x": 1.5,
            "{a} + {a}*{s}*x": 1.5,
        }
        function = f"{name}({argument})"
        if name.startswith(("atan", "acot")) and self._random.random() < 0.4:
            unit = "" if name.endswith("h") else self._pick({"I*": 1, "": 1})
            exponent = self._pick({"1": 2, "2": 2, "3": 1.5, "-1": 1, "-2": 1, "-3": 1, "1/2": 0.5, "n": 1})
            main = f"exp({exponent}*{unit}{function})"
            beside |= {"{a} - {a}/({s}*x)": 2, f"{{a}} {side} {{a}}/({{s}}*x)**2": 2}
        else:
            main = self._outer_power(self._fill({"{a} + {b}*{t}": 2, "{t}": 1}, t=function))
        return [main, *self._beside(beside, s=scale)]

    def logarithmic(self) -> list[str]:
        arguments: dict[str, float] = {
            "{a}*x**{n}": 6,
            "{a}*({b} + {c}*x)**t": 3,
            "{a}*({b} + {c}*x**{n})**p": 3,
            "{a} + {b}*x": 1,
        }
        arguments |= {"(({a} + {b}*x)/({c} + {d}*x))**t": 2, "{a} + {b}*x + {c}*x**2": 0.5, "{a} + {b}*exp({c}*x)": 0.3}
        main = self._outer_power(self._fill({"{a} + {b}*log({t})": 3, "log({t})": 1}, t=self._fill(arguments)))
        second = [self._fill({"log({a} + {b}*x**{n})": 1, "log({a} + {b}*x)": 1}) for _ in self._some({0: 8, 1: 1})]
        return [main, *second, *self._beside({"{a} + {b}*x": 3, "{a} + {b}*x**{n}": 2})]

    def exponential(self) -> list[str]:
        inner = {"{a} + {b}*x": 6, "{a}*x": 3, "{a} + {b}*x**{n}": 3, "{a} + {b}*({c} + {d}*x)**{n}": 2}
        exponent = self._fill(inner | {"{a} + {b}*x + {c}*x**2": 1})
        main = self._fill({"exp({t})": 2, "{a}**({t})": 1 - self._numbers, "2**({t})": 0.2}, t=exponent)
        sums = {"{a} + {b}*{t}": 4, "{a} + {b}*{t}**2": 1, "{a} + {b}*{t} + {c}*{t}**2": 0.5, "{a} + {b}*x": 3}
        return [main] * pick(self._random, {0: 1, 1: 3}) + [
            *self._beside(sums, t=main),
            self._fill({"1": 5, "{t}": 1}, t=main),
        ]

    def special(self) -> list[str]:
        main = f"{self._random.choice(_SPECIAL)}({self.line()})"
        main = self._fill({"{t}": 8, "{t}**2": 1.5, "polylog(2, {a}*x**{n})": 1, "polylog(3, {a}*x)": 0.5}, t=main)
        return [main, self.power("x", whole=100)]
