"""Checks every identity with mpmath, so that a new row needs no test of its own."""

import operator
import re
from itertools import islice
from random import Random

import mpmath
import pytest

from symint.core.expression import ZERO, number, symbol
from symint.core.expression.collecting import collect
from symint.reasoning.identities.matching import matches
from symint.reasoning.identities.rows import filled
from symint.reasoning.rewriting.rewrites import IDENTITIES, rules_for

SETTINGS, DRAWS = 4, 400
COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "!=": operator.ne}


def _series(above):
    return lambda *given: mpmath.hyper(given[:above], given[above:-1], given[-1])


# fmt: off
NAMES = vars(mpmath) | {
    "I": mpmath.j, "EulerGamma": mpmath.euler, "Abs": abs, "Max": max, "Min": min,
    "Heaviside": lambda u: (1 + mpmath.sign(u)) / 2,
    "rising": mpmath.rf, "uppergamma": mpmath.gammainc, "lowergamma": lambda s, z: mpmath.gammainc(s, 0, z),
    "polygamma": lambda order, z: mpmath.psi(int(order), z), "Ei": mpmath.ei, "Si": mpmath.si, "Ci": mpmath.ci,
    "Shi": mpmath.shi, "Chi": mpmath.chi, "elliptic_k": mpmath.ellipk, "elliptic_e": mpmath.ellipe,
    "elliptic_f": mpmath.ellipf, "elliptic_pi": mpmath.ellippi, "laguerre": lambda n, z: mpmath.laguerre(n, 0, z),
    "assoc_laguerre": mpmath.laguerre, "assoc_legendre": mpmath.legenp, "LambertW": mpmath.lambertw,
    **{f"polylog{n}": lambda z, n=n: mpmath.polylog(n, z) for n in range(2, 10)},
    **{f"hyper{above}f{below}": _series(above) for above in range(5) for below in range(4)},
}
# fmt: on


def value_of(text, setting):
    """Only for the tables' own text, which Python evaluates."""
    return mpmath.mpmathify(eval(re.sub(r"(?<![\w.])(\d+)\b", r"mpf(\1)", text), NAMES, setting))


def holds(clause, setting):
    if found := re.fullmatch(r"(.+?) (<=|>=|!=|<|>) (.+)", clause):
        difference = value_of(found[1], setting) - value_of(found[3], setting)
        return (
            difference != 0 if found[2] == "!=" else not difference.imag and COMPARISONS[found[2]](difference.real, 0)
        )
    subject, _, word = clause.rpartition(" ")
    value = value_of(subject, setting)
    return {"varies": True, "real": not value.imag, "integer": mpmath.isint(value), "small": mpmath.isint(value)}[word]


def settings_of(row, is_complex):
    """Yields seeded settings that the guard allows, with both signs, and with complex values if those are asked for."""
    random, clauses = Random(0), [each for each in row.guard.split(", ") if each]
    wholes = {name for each in clauses if each.endswith(("integer", "small")) for name in re.findall(r"\b\w\b", each)}

    def drawn(name):
        if name in wholes:
            return mpmath.mpf(random.randint(-4, 5))
        real = mpmath.mpf(random.randint(-997, 997)) / random.choice([1009, 1009, 211])
        return mpmath.mpc(real, random.uniform(-2, 2)) if is_complex and random.random() < 0.6 else real

    for _ in range(DRAWS):
        setting = {name: drawn(name) for name in sorted(row.pattern.symbols)}
        is_of_its_kind = any(each.imag for each in setting.values()) == is_complex
        if is_of_its_kind and all(holds(each, setting) for each in clauses):
            yield setting


@pytest.mark.parametrize("row", IDENTITIES, ids=lambda row: f"{row.left}, {row.guard}"[:60])
def test_an_identity_holds_wherever_its_guard_does(row):
    real, other = (list(islice(settings_of(row, is_complex), SETTINGS)) for is_complex in (False, True))
    assert real
    for setting in real + other:
        left, right = value_of(row.left, setting), value_of(row.right, setting)
        assert abs(left - right) <= 1e-8 * max(1, abs(left)), setting


@pytest.mark.parametrize("row", IDENTITIES, ids=lambda row: f"{row.left}, {row.guard}"[:60])
def test_an_identity_is_found_in_its_own_left_side(row):
    values = {symbol("k"): number(3)} if "k small" in row.guard else {}
    subject = collect(filled(row.pattern, values))
    assert row in rules_for(subject)
    assert any(match.rest is ZERO for match in matches(row.pattern, subject))
