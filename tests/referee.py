"""Judges values of definite integrals with SymPy and mpmath, and with none of symint's code."""

import re
from itertools import islice
from random import Random

import sympy

DIGITS, SETTINGS = 30, 6
_NAMES = {name: sympy.Symbol(name) for name in ("C", "N", "O", "Q", "S")}


def read(text):
    """Only for the tests' own text, since SymPy evaluates it."""
    plain = {name: sympy.Symbol(name) for name in re.findall(r"\b(beta|gamma|zeta)\b(?!\()", text)}
    return sympy.sympify(text, _NAMES | plain)


def holds(statement, setting):
    name, _, kind = statement.partition(" ")
    if kind in ("real", "integer"):
        return kind == "real" or setting.get(sympy.Symbol(name), sympy.S.One).is_integer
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


def verdict(row, result):
    """One of right, narrower (its conditions leave out some allowed values), digits, few digits, missed and wrong."""
    if result.status not in ("solved", "diverges", "approximate"):
        return "missed"
    if "diverges" in (row["value"], result.status):
        return "right" if row["value"] == result.status else "wrong"
    expected, assumed = read(row["value"]), list(filter(None, row["assume"].split("; ")))
    if result.status == "approximate":
        shown = len(re.sub(r"e.*|\D", "", result.decimal.split()[0]).lstrip("0"))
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
