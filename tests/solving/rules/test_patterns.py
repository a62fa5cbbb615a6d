"""Rules as data: the matcher, and every rule's identity from its own data."""

from fractions import Fraction
from itertools import islice
from pathlib import Path
from random import Random

import pytest

from symint.core.expression import symbol
from symint.core.expression.collecting import collect
from symint.core.expression.limits import GIVES_UP
from symint.core.syntax.parser import parse
from symint.core.syntax.printing import to_text
from symint.presenting.narration import write_move
from symint.solving.catalogue import CATALOGUE
from symint.solving.listing import manual_page
from symint.solving.rules.matching import matches
from symint.solving.rules.moves import filled
from symint.solving.rules.patterns import Rule, Table
from symint.solving.rules.samples import Samples
from symint.solving.search.best_first import Search
from tests.derivations import step_holds

RULES = [rule for entry in CATALOGUE.values() if isinstance(entry.rule, Table) for rule in entry.rule.rules]
VALUES = [filled(each) for each in ("-2", "-1", "0", "1", "2", "3", "4", "-2/3", "1/3", "7/5", "12/5", "cos(2)")]
PLACES = [Fraction(each) for each in ("-0.173", "0.113", "0.319")]
SETTINGS = 8


def steps_of(rule):
    """Its move on its own pattern, at seeded settings where it applies."""
    random, names = Random(rule.id), sorted(filled(rule.pattern).symbols - {"x"})
    for _ in range(2_000):
        try:
            integrand = filled(rule.pattern, **{name: random.choice(VALUES) for name in names})
            moves = list(Table(rule)(integrand, Search(Samples(integrand, ()), (), 0)))
        except GIVES_UP:
            continue
        for move in moves:
            yield {"before": f"Integral({to_text(integrand)}, x)", "after": write_move(move, {"x": "x"}, "u").text}


@pytest.mark.parametrize(
    "rule",  # mpmath is slow at polylogarithms whose order is not whole
    [
        pytest.param(rule, id=rule.id, marks=pytest.mark.slow if "polylogarithm" in rule.pattern else ())
        for rule in RULES
    ],
)
def test_the_rule_is_an_identity(rule):
    count = SETTINGS // 2 if "polylogarithm" in rule.pattern else SETTINGS
    steps = list(islice(steps_of(rule), count))
    assert len(steps) == count
    assert [step for step in steps if not step_holds(step, {}, PLACES)] == []


def test_a_wrong_rule_is_caught():
    wrong = Rule("wrong", "besselj(1, b*x)", "besselj(0, b*x)/b")
    assert not step_holds(next(steps_of(wrong)), {}, PLACES)


def test_ids_are_unique():
    ids = [rule.id for rule in RULES] + [entry.id for entry in CATALOGUE.values() if not isinstance(entry.rule, Table)]
    assert len(ids) == len(set(ids))


def test_the_manual_lists_todays_rules():
    assert (Path(__file__).parents[3] / "docs" / "rule-list.md").read_text(encoding="utf-8") == manual_page()


@pytest.mark.parametrize(
    ("pattern", "subject", "expected"),
    [
        ("x**m*sin(a + b*x)", "sin(x)", {"m": "0", "a": "0", "b": "1"}),
        ("x**m*sin(a + b*x)", "x*sin(n*(x + 2))", {"m": "1", "a": "2*n", "b": "n"}),
        ("tan(b*x)", "sin(3*x)/cos(3*x)", {"b": "3"}),
        ("exp(a + b*x)", "2**x*exp(x)", {"a": "0", "b": "log(2) + 1"}),
        ("(a + b*sin(x) + c*log(x))**m", "sqrt(log(x) - 2*sin(x))", {"a": "0", "b": "-2", "c": "1", "m": "1/2"}),
        ("x**(n + 1)*besselj(n, x)", "x**3*besselj(2, x)", {"n": "2"}),
        ("x**(n + 1)*besselj(n, x)", "x**2*besselj(2, x)", None),
        ("sin(b*x)*cos(b*x)", "sin(x)*cos(2*x)", None),
        ("sin(b*x)", "sin(x + 1)", None),
        ("sin(b*x)", "2*sin(x)", None),
        ("(a + b*x)**m", "x**x", None),
    ],
)
def test_matching(pattern, subject, expected):
    match = next(matches(filled(pattern), collect(parse(subject))), None)
    if expected is None:
        assert match is None
    else:
        assert {name: match[symbol(name)] for name in expected} == {
            name: collect(parse(text)) for name, text in expected.items()
        }
