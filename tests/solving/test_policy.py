"""The source `policy`."""

import hashlib
import math
from dataclasses import replace
from random import Random

import pytest

import symint
from symint.core.expression.collecting import collect
from symint.core.syntax.parser import parse
from symint.core.syntax.printing import to_text
from symint.engine.engine import solve_tasks
from symint.engine.options import Options
from symint.engine.proposers import local_ensemble
from symint.engine.task import Task
from symint.learning.corpus.mixture import practice_problem
from symint.solving.catalogue import CATALOGUE
from symint.solving.policy.features import features_of, features_of_a_choice
from symint.solving.policy.guide import Guide
from symint.solving.policy.proposals import KINDS
from symint.solving.rules.samples import Samples
from symint.solving.search.best_first import Frontier, Search

GOALS = ["x**m*(a + b*x**2)**p", "sin(x)**3/(a + a*cos(x))", "x*atan(2*x)/sqrt(1 + 4*x**2)", "exp(x**2)*(1 + 2*x**2)"]


def rules_tried(integrand, policy):
    task = Task(integrand, "x", Options(60, ("policy" if policy else "rules",), None, None, None, "first", ()), policy)
    task.searches = {}
    solve_tasks([task], task.options, None)
    assert task.answer, integrand
    return sum(len(goal.seconds) for search in task.searches for goal in search.goals.values())


def test_the_shipped_policy_spares_most_of_the_search():
    integrands = ["x^2*(a + b*asin(c*x))^2", "sec(x)^3/(a + b*tan(x))", "x^3*exp(x)/(1 + exp(x))", "(a + b*x^3)^p/x^2"]
    fixed, guided = (
        sum(rules_tried(each, policy) for each in integrands) for policy in (None, local_ensemble(None).policy)
    )
    assert guided < fixed / 2


def test_the_shipped_policy_knows_the_rules_and_leaves_none_out():
    policy, integrand = local_ensemble(None).policy, collect(parse(GOALS[1]))
    unranked = {"of_special.by_its_definition", "of_special.by_undetermined_coefficients"}  # these keep their places
    assert set(CATALOGUE) - set(policy.folder.codec.rules) == unranked, "train the policy again: make policy"
    search = Search(Samples(integrand, ()), (), 0, policy=policy)
    turns = [search.turn(search.goal(integrand), place) for place in range(len(search.catalogue))]
    assert sorted(turn.rule for turn in turns) == list(range(len(search.catalogue)))
    assert all(math.isfinite(turn.delay) == math.isfinite(search.catalogue[turn.rule].delay) for turn in turns)


def test_the_features_are_those_that_stored_policies_learnt():
    found = []
    for goal in map(collect, map(parse, GOALS)):
        found += features_of(goal, False, "parts.usual_choice")
        found += [
            each
            for kind in KINDS
            for choice in kind.choices(goal)
            for each in features_of_a_choice(goal, kind.id, *choice)
        ]
    assert hashlib.sha256("\n".join(sorted(found)).encode()).hexdigest()[:16] == "3b55ab412e560470"


@pytest.mark.parametrize(
    ("kind", "integrand", "choice"),
    [
        ("substitution", "sin(coth(x))**2", "coth(x)"),
        ("substitution", "(x + 1)*exp(x)/(1 + x**2*exp(2*x))", "exp(x)*x"),
        ("substitution", "sin((x + 1)/(x + 2))", "(x + 1)/(x + 2)"),
        ("parts", "x**2/(1 + x**2)**2", "x/(x**2 + 1)**2"),
        ("logarithms", "log(x + sqrt(x**2 + 1))/sqrt(x**2 + 1)", "sqrt(x**2 + 1) + x"),
    ],
)
def test_a_proposal_is_applied_exactly(kind, integrand, choice):
    (kind,), goal = (each for each in KINDS if each.id.endswith(kind)), collect(parse(integrand))
    chosen = next(each for each in kind.choices(goal) if each.expression is collect(parse(choice)))
    search = Search(Samples(goal, ()), (), 0)
    (move,) = kind.apply(goal, chosen, search)
    for part in move.parts:
        Frontier(search, search.goal(part.integrand)).advance(17)
    search.settle(root := search.goal(goal), kind.id, move)
    assert symint.verify(integrand, to_text(root.solution.answer))


def test_only_a_proposed_step_is_credited_to_the_policy():
    result = symint.integrate("sin(coth(x))^2", using=["policy"], timeout=60)
    assert "policy" in result.source.split("+")
    assert {step["rule"] for step in result.steps if step["source"] == "policy"} == {"substitution"}
    assert symint.integrate("x^2*log(x)^3", using=["policy"]).source == "rules"


@pytest.mark.slow
def test_exploring_never_ends_in_an_error():
    for seed in range(25):
        options = Options(0.3, ("policy",), None, None, None, "first", ())
        guide = Guide(None, Random(seed))
        guide.entries = [replace(entry, delay=0.1) for entry in guide.entries]
        solve_tasks([task := Task(to_text(practice_problem(f"test:{seed}")), "x", options, guide)], options, None)
        assert task.result(None).error is None


@pytest.mark.parametrize("integrand", ["cos(a + b*x)/sin(2*a + 2*b*x)^5", "x^m*sqrt(a^2 + 2*a*b*x + b^2*x^2)"])
def test_the_policy_does_not_hurry_to_a_worse_answer(integrand):
    fixed, guided = (symint.integrate(integrand, "x", using=[source], timeout=60) for source in ("rules", "policy"))
    assert (guided.elementary, guided.warnings) == (True, [])
    assert len(guided.antiderivative) < 2 * len(fixed.antiderivative)


@pytest.mark.parametrize("integrand", ["1/(1 - x^3)^(1/3)", "cos(4*x)/cos(x)", "1/(x*(2 - 3*x + x^2)^(1/3))"])
def test_by_default_the_fixed_order_answers_where_it_can(integrand):
    fixed, both = (symint.integrate(integrand, using=using, timeout=60) for using in (["rules"], ["rules", "policy"]))
    assert (both.antiderivative, both.elementary, both.warnings) == (fixed.antiderivative, True, [])


def test_by_default_the_policy_takes_up_what_the_fixed_order_leaves():
    assert symint.integrate("sin(coth(x))^2", using=["rules"]).status != "solved"
    assert "policy" in symint.integrate("sin(coth(x))^2", using=["rules", "policy"], timeout=20).source
