"""The verifier against other people's problems, with mpmath as the referee."""

import random
import re
from collections import Counter

import pytest

import symint
from tests import oracle
from tests.derivations import is_right, settings_for
from tests.support import data_rows

SWAPS = [
    ["sin", "cos", "tan", "cot", "sec", "csc", "exp", "log", "sqrt", "cbrt"],
    ["x", "n", *"12345"],
    ["*", "/", "+"],
]


def test_listed_cases():
    for row in data_rows("verifier_cases.csv"):
        verification = symint.verify(row["integrand"], row["candidate"], timeout=60)
        kind, _, detail = row["why"].partition(": ")
        warnings = ["not_real" if "not real" in detail else "discontinuous"] if kind == "warn" else []
        assert (verification.verdict == "refuted", verification.accepted) == (
            row["accept"] == "no",
            row["accept"] == "yes",
        )
        assert verification.conditions == ([detail] if kind == "condition" else []), row
        assert [warning["code"] for warning in verification.warnings] == warnings, row


def with_one_token_changed(text, chooser):
    tokens = re.findall(r"\*\*|\w+|\S", text)
    index, group = chooser.choice(
        [(index, group) for index, token in enumerate(tokens) for group in SWAPS if token in group]
    )
    tokens[index] = chooser.choice([other for other in group if other != tokens[index]])
    return "".join(tokens)


@pytest.mark.slow
def test_agrees_with_mpmath_after_one_token_changes():
    chooser, verdicts = random.Random(0), Counter()
    for row in data_rows("kubota_test.csv")[::20]:
        candidate = with_one_token_changed(row["antiderivative"], chooser)
        verification = symint.verify(row["integrand"], candidate, "x", timeout=60)
        assert verification.accepted == oracle.is_antiderivative(row["integrand"], candidate, n=1.37), (row, candidate)
        verdicts[verification.verdict] += 1
    print(verdicts)
    assert verdicts["undecided"] == 0


@pytest.mark.slow
@pytest.mark.parametrize("name", ["textbook_calculus.csv", "textbook_hard.csv"])
def test_decides_textbook_answers(name):
    verdicts = Counter()
    for row in (row for row in data_rows(name) if row["antiderivative"]):
        claim = row["integrand"], row["antiderivative"]
        verification = symint.verify(*claim, row["variable"])
        verdicts[verification.verdict] += 1
        if verification.verdict == "refuted":
            assert oracle.differs(*claim, verification.witness, row["variable"]), row["id"]
        elif verification:
            for setting in settings_for(row["integrand"], row["variable"], verification.conditions, count=3):
                assert is_right(*claim, row["variable"], setting), (row["id"], setting)
    print(verdicts)
    assert verdicts["undecided"] <= verdicts.total() / 100
