from collections import Counter
from random import Random

import pytest

import symint
from symint.calculator.combiners import filter_then_vote, vote_then_filter
from symint.calculator.problems import draw_problem
from tests.support import run_symint


@pytest.mark.slow
@pytest.mark.parametrize(("nesting", "count", "least"), [(1, 100, 99), (2, 100, 99), (10, 20, 19), (50, 4, 3)])
def test_the_shipped_solver_goes_far_beyond_its_training(nesting, count, least):
    random = Random(nesting)
    problems = [draw_problem(random, nesting, "test") for _ in range(count)]
    assert sum(symint.calculate(problem.text, checked=False).value == problem.value for problem in problems) >= least


def test_the_papers_example():
    assert symint.calculate(" ((21-6)*2)\n", checked=False).to_dict() == {
        "input": " ((21-6)*2)\n",
        "status": "solved",
        "value": "30",
        "checked": False,
        "steps": [
            {"rule": "subtract", "before": "((21-6)*2)", "after": "(15*2)", "source": "solver"},
            {"rule": "multiply", "before": "(15*2)", "after": "30", "source": "solver"},
        ],
    }


def test_no_exact_arithmetic_helps():
    assert symint.calculate("(99*99)", checked=False).value != 9801


@pytest.mark.slow
def test_halting_is_a_result(untrained):
    calculation = symint.calculate("((21-6)*2)", checked=False, models=untrained)
    assert (calculation.status, calculation.value, calculation.steps) == ("halted", None, [])
    done = run_symint("calculate", "((21-6)*2)", "--unchecked", "--models", untrained)
    assert (done.returncode, done.stdout, "halted at ((21-6)*2)" in done.stderr) == (1, "", True)


def test_the_seed_alone_decides_the_samples():
    def values():
        return [
            symint.calculate("(87*79)", checked=False, samples=1, seed=seed, model="small").value for seed in range(20)
        ]

    assert values() == values()
    assert len(set(values())) > 1


@pytest.mark.parametrize(
    "ill_formed", ["15(21-6)", "15_(21-7)", "15_21-6", "30_((21-6)*2)", "_(21-6)", "015_(21-6)", ""]
)
def test_the_combiners_differ_when_the_commonest_output_is_ill_formed(ill_formed):
    outputs = Counter({"15_(21-6)": 2, ill_formed: 5, "14_(21-6)": 3})
    assert filter_then_vote("((21-6)*2)", outputs) == ("14", "(21-6)", "-")  # frequent, though untrue
    assert vote_then_filter("((21-6)*2)", outputs) is None
    assert filter_then_vote("((21-6)*2)", Counter({ill_formed: 1})) is None


@pytest.mark.parametrize(
    ("text", "column"),
    [
        ("1+2", 2),
        ("(1 + 2)", 3),
        ("(100+1)", 2),
        ("(4/2)", 3),
        ("(1.5+2)", 3),
        ("((1+2)*(3+4))", 8),
        ("(1+2+3)", 5),
        ("", 1),
        ("(", 2),
        ("(1", 3),
    ],
)
def test_input_outside_the_grammar(text, column):
    with pytest.raises(symint.InputError, match="in its own parentheses, as in") as caught:
        symint.calculate(text, checked=False)
    assert caught.value.column == column


def test_the_nesting_limit():
    with pytest.raises(symint.InputError, match="200 levels"):
        symint.calculate("(" * 201 + "1" + "+0)" * 201, checked=False)
