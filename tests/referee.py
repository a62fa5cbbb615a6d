"""Judges values of definite integrals with SymPy and mpmath, and with none of symint's code."""

import json
import re
from itertools import islice
from random import Random

import mpmath
import sympy

from tests import oracle

DIGITS, SETTINGS = 30, 6
LISTED_DIGITS = 12  # A row's decimals have 15 digits, but they come from quadrature, so the last few are not relied on.
CLAIMS = ("solved", "diverges", "approximate")
_NAMES = {name: sympy.Symbol(name) for name in ("C", "N", "O", "Q", "S")}


def _by_mpmath(name, evaluate):
    """Returns a SymPy function that has only digits, which come from mpmath."""

    def digits(self, bits):
        if all(each.is_number for each in self.args):
            with mpmath.workprec(bits + 20):
                value = evaluate(*(each._to_mpmath(bits + 20) for each in self.args))
            return sympy.Expr._from_mpmath(mpmath.mpmathify(value), bits)
        return None

    return type(name, (sympy.Function,), {"_eval_evalf": digits})


_NAMES |= {name: _by_mpmath(name, getattr(mpmath, name)) for name in oracle.BEYOND_SYMPY}
_NAMES["owens_t"] = _by_mpmath("owens_t", oracle.owens_t)


def read(text):
    """Only for the tests' own text, since SymPy evaluates it."""
    plain = {name: sympy.Symbol(name) for name in re.findall(r"\b(beta|gamma|zeta)\b(?!\()", text)}
    return sympy.sympify(text, _NAMES | plain)


def limits_of(row):
    """Returns each variable of a row with its two limits, innermost first."""
    if "limits" in row:
        return [tuple(each) for each in json.loads(row["limits"])]
    return [(row["variable"], row["lower"], row["upper"])]


def assumptions_of(row):
    return list(filter(None, row["assume"].split("; ")))


def holds(statement, setting):
    name, _, kind = statement.partition(" ")
    if kind in ("real", "integer"):
        return kind == "real" or setting.get(sympy.Symbol(name), sympy.S.One).is_integer
    if " = " in statement:
        return not holds(statement.replace(" = ", " != "), setting)
    if "!=" in statement:
        left, right = map(read, statement.split("!="))
        return abs((left - right).subs(setting).evalf(DIGITS)) > 1e-20
    try:
        return bool(read(statement).subs(setting))
    except TypeError:  # it compares numbers that are not real
        return False


def settings_for(symbols, statements):
    """Generic values of both signs, and small whole ones for the integers."""
    random = Random(0)

    def drawn(symbol):
        if f"{symbol} integer" in statements:
            return sympy.Integer(random.randint(-3, 6))
        return sympy.Rational(random.randint(1, 4_000), 997) * random.choice([1, 1, -1])

    draws = ({symbol: drawn(symbol) for symbol in sorted(symbols, key=str)} for _ in range(3_000))
    allowed = (setting for setting in draws if all(holds(each, setting) for each in statements))
    return list(islice(allowed, SETTINGS if symbols else 1))


def number(expression, setting):
    value = expression.subs(setting).evalf(DIGITS, maxn=3_000)
    return value if value.is_finite else None


def agree(first, second, digits):
    return (
        abs(first - second) <= sympy.Float(10) ** -digits * max(abs(first), abs(second))
        or max(abs(first), abs(second)) < 1e-100
    )


def digits_shown(decimal):
    """Counts the significant digits of a decimal, or of its real part if it has two parts."""
    return len(re.sub(r"e.*|\D", "", decimal.split()[0]).lstrip("0"))


def verdict(row, result):
    """One of right, narrower (its conditions leave out some allowed values), digits, few digits, missed and wrong."""
    if result.status not in CLAIMS:
        return "missed"
    if "at" in row:
        return _verdict_at_listed_settings(json.loads(row["at"]), result)
    if "diverges" in (row["value"], result.status):
        return "right" if row["value"] == result.status else "wrong"
    expected, assumed = read(row["value"]), assumptions_of(row)
    if result.status == "approximate":
        shown = digits_shown(result.decimal)
        is_right = agree(read(result.decimal), number(expected, {}), min(shown, 15) - 1)
        return "wrong" if not is_right else "digits" if shown >= 15 else "few digits"
    value, digits = read(result.value), 14 if expected.has(sympy.Float) else 25
    sides = [side for each in assumed + result.conditions for side in re.split(r"[<>!]=?| real| integer", each) if side]
    symbols = set().union(*(each.free_symbols for each in (value, expected, *map(read, sides))))
    settings = settings_for(symbols, assumed + result.conditions)
    pairs = [(number(value, each), number(expected, each)) for each in settings]
    pairs = [pair for pair in pairs if pair[1] is not None]
    if not pairs or any(mine is None or not agree(mine, theirs, digits) for mine, theirs in pairs):
        return "wrong"
    is_whole = all(holds(condition, each) for each in settings_for(symbols, assumed) for condition in result.conditions)
    return "right" if is_whole else "narrower"


def _verdict_at_listed_settings(listed, result):
    """Judges a row that lists settings of its parameters, each with the integral's decimal there or `diverges`.

    The result is wrong if it disagrees at any setting that its conditions allow, or if it cannot be read. It is right
    if they allow at least half of the settings.
    """
    try:
        agreements = [_agrees_at(each, result) for each in listed]
    except sympy.SympifyError:
        return "wrong"
    if False in agreements:
        return "wrong"
    if 2 * agreements.count(True) < len(listed):
        return "missed"
    if result.status == "approximate":
        return "digits" if digits_shown(result.decimal) >= 15 else "few digits"
    return "right"


def _agrees_at(listed, result):
    """Returns None if the result claims nothing at this setting, because of a condition or an undefined value."""
    setting = {sympy.Symbol(name): read(text) for name, text in listed.items() if name != "decimal"}
    if not all(holds(condition, setting) for condition in result.conditions):
        return None
    if result.status == "diverges":
        return listed["decimal"] == "diverges"
    claims = []
    if result.value:
        claims.append((number(read(result.value), setting), LISTED_DIGITS))
    if result.decimal:
        shown = digits_shown(result.decimal) if result.status == "approximate" else LISTED_DIGITS
        claims.append((read(result.decimal), min(shown, LISTED_DIGITS)))
    claims = [(claimed, digits) for claimed, digits in claims if claimed is not None]
    if not claims:
        return None
    if listed["decimal"] == "diverges":
        return False
    expected = read(listed["decimal"])
    return all(
        abs(claimed - expected) <= (abs(expected) * 10.0 ** (1 - digits) if not expected.is_zero else 1e-20)
        for claimed, digits in claims
    )
