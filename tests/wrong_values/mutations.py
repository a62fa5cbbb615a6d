"""Makes integrals with parameters out of the development rows of the outside test data."""

import ast
import csv
import re
from functools import cache

from tests import referee
from tests.wrong_values.grammar import filled
from tests.wrong_values.problem import single, substituted
from tests.wrong_values.samplers import SUPPORTED_NAMES

# Each file's development rows are every second one, except where all of them are.
_STRIDES = {"definite.csv": 2, "reported_definite.csv": 2, "applied.csv": 2, "dlmf.csv": 2, "wrong_results.csv": 1}
_LONGEST = 60
_FAST_GROWING = {"exp", "sinh", "cosh"}


@cache
def originals(folder):
    """Returns the short single integrals that the judge can evaluate, in x and with at most three parameters."""
    found = []
    for name, stride in _STRIDES.items():
        if folder and (folder / name).exists():
            with (folder / name).open(encoding="utf-8") as file:
                found += filter(None, map(_renamed, list(csv.DictReader(file))[::stride]))
    return found


def _renamed(row):
    (variable, *ends), *outer = referee.limits_of(row)
    text = " , ".join([row["integrand"], *ends])
    symbols = sorted(set(re.findall(r"\b[A-Za-z_]\w*\b(?!\()", text)) - {"pi", "E", "I", "oo", variable})
    is_supported = set(re.findall(r"(\w+)\(", text)) <= SUPPORTED_NAMES and "." not in text
    if outer or len(symbols) > 3 or len(row["integrand"]) > _LONGEST or not is_supported or _is_tower(row["integrand"]):
        return None
    whole = [each for each in symbols if f"{each} integer" in referee.assumptions_of(row)][:2]
    names = dict(zip([each for each in symbols if each not in whole], "abc", strict=False))
    return single(*substituted(text, names | dict(zip(whole, "nm", strict=False)) | {variable: "x"}).split(" , "))


def _is_tower(text):
    """Says whether an exponential is inside another function or exponent, which mpmath cannot evaluate far out."""

    def grows(node):
        if isinstance(node, ast.Call):
            return node.func.id in _FAST_GROWING
        return (
            isinstance(node, ast.BinOp) and isinstance(node.op, ast.Pow) and re.search("[a-z]", ast.unparse(node.right))
        )

    for node in ast.walk(ast.parse(text)):
        is_outer = grows(node) or (isinstance(node, ast.Call) and node.func.id in ("sin", "cos", "tan"))
        if is_outer and any(map(grows, ast.walk(node.args[0] if isinstance(node, ast.Call) else node.right))):
            return True
    return False


def mutated(original, random):
    """Returns the integral with one or two changes. Its assumptions are dropped, to open the cases that they hid."""
    integrand, ((_, *ends),) = original.integrand, original.limits
    for _ in range(random.choice([1, 1, 2])):
        numbers = list(re.finditer(r"(?<!\*\*)(?<![\w/])\d+", integrand))
        places = list(re.finditer(r"\bx\b", integrand))
        part, change = filled("{p}", random), random.choice(["number", "number", "place", "scale", "limit", "step"])
        if change == "number" and numbers:
            integrand = _spliced(integrand, random.choice(numbers), part)
        elif change == "place" and places:
            integrand = _spliced(integrand, random.choice(places), f"({part}*x)")
        elif change == "scale":
            integrand = substituted(integrand, {"x": f"{part}*x"})
        elif change == "step":
            integrand = f"({integrand})*{random.choice(['Heaviside', 'sign'])}(x - {part})"
        else:
            ends[random.randrange(2)] = part
    return single(integrand, *ends)


def _spliced(text, match, part):
    return text[: match.start()] + part + text[match.end() :]
