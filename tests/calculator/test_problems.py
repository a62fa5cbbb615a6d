import re
from collections import Counter
from itertools import pairwise
from random import Random

import pytest

from symint.calculator.grammar import check_expression
from symint.calculator.problems import SPLITS, draw_path, draw_problem, split_of
from tests.calculator.support import python_value


@pytest.mark.parametrize("side", ["left", "right", "mixed"])
@pytest.mark.parametrize("nesting", [1, 2, 7, 50])
def test_every_value_on_the_way_has_two_digits_at_most(nesting, side):
    random = Random(0)
    for _ in range(30):
        problem = draw_problem(random, nesting, "test", side)
        check_expression(text := problem.text)
        assert (text.count("("), split_of(text), python_value(text)) == (nesting, "test", problem.value)
        assert (problem.innermost in text, python_value(problem.innermost)) == (True, problem.innermost_value)
        while innermost := re.search(r"\([^()]*\)", text):
            value = python_value(innermost[0])
            assert abs(value) <= 99
            text = text.replace(innermost[0], str(value))


def test_a_training_path_is_whole_and_stays_in_its_split():
    random = Random(0)
    for _ in range(300):
        path = draw_path(random, 3, "train")
        assert [(split_of(problem.text), problem.text.count("(")) for problem in path] == [
            ("train", n) for n in (3, 2, 1)
        ]
        for earlier, later in pairwise(path):
            assert earlier.text.replace(earlier.innermost, str(earlier.innermost_value)) == later.text


def test_the_hash_splits_in_thirds():
    counts = Counter(split_of(f"({left}+{right})") for left in range(-99, 100) for right in range(100))
    assert [counts[split] / counts.total() for split in SPLITS] == pytest.approx([1 / 3] * 3, abs=0.01)
