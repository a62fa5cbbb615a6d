import numpy as np
import pytest

from symint.core.syntax.parser import parse
from symint.learning.analysis.attention import align, compare_heads
from symint.learning.analysis.findings import compare_samples
from symint.learning.analysis.mistakes import differ_in_one_node, overlap, shape_of
from symint.learning.analysis.peers.running import judge_answer
from symint.learning.analysis.scores import Attempt, score
from symint.learning.analysis.statistics import entropy, jensen_shannon, scale_to_plane, wilson_interval
from tests.learning.analysis.support import question


def test_wilson_intervals_from_newcombes_paper():
    assert wilson_interval(81, 263) == pytest.approx((0.2553, 0.3662), abs=1e-4)
    assert wilson_interval(0, 20) == pytest.approx((0, 0.1611), abs=1e-4)


def test_entropy_and_divergence_in_bits():
    certain, other, even = np.array([[1.0, 0], [0, 1], [0.5, 0.5]])
    assert [entropy(each) for each in (certain, even, np.full(8, 1 / 8))] == [0, 1, 3]
    assert [jensen_shannon(certain, each) for each in (certain, other, even)] == pytest.approx([0, 1, 0.311278])


def test_scaling_recovers_a_rectangle():
    distances = np.array([[0.0, 3, 5, 4], [3, 0, 4, 5], [5, 4, 0, 3], [4, 5, 3, 0]])
    points = scale_to_plane(distances)
    assert np.linalg.norm(points[:, None] - points[None], axis=-1) == pytest.approx(distances)


def test_heads_that_differ_wholly_and_heads_that_are_the_same():
    diagonal, even = np.eye(2), np.full((2, 2), 0.5)
    heads = compare_heads(np.array([[diagonal, diagonal[::-1]], [even, even]]))
    assert (heads["divergence_within_layer"], heads["entropy"]) == ([1, 0], [[0, 0], [1, 1]])


def test_alignment_leaves_an_insertion_unpaired():
    assert align("abd", "abcd") == [(0, 0), (1, 1), (None, 2), (2, 3)]


@pytest.mark.parametrize(
    ("other", "is_close"),
    [("sin(x)*x**4", True), ("x**3*cos(x)", True), ("x**3 + sin(x)", True), ("x**4*cos(x)", False), ("x**3", False)],
)
def test_one_node(other, is_close):
    assert differ_in_one_node(parse("x**3*sin(x)"), parse(other)) is is_close


def test_the_shape_of_a_problem():
    shape = shape_of(question("3*x**2"), parse("x**3"))
    assert shape == {"length": 5, "operators": 2, "constants": 2, "answer_length": 3}


def test_overlap():
    found = overlap({"lstm-string-polish": {1, 2}, "lstm-subtree-irpp": {2, 3}, "transformer-string-irpp": {2, 3, 4}})
    assert found["missed_by"] == {1: 2, 2: 1, 3: 1}
    assert found["groups"]["order"] == {"polish": 2, "irpp": 2, "both": 1}
    assert found["pairs"]["lstm-subtree-irpp"]["transformer-string-irpp"] == 2


def test_a_score():
    attempts = [Attempt("solved", 0.001, parse("x**2/2")), Attempt("timeout", 0.008), Attempt("wrong", 0.003)]
    scored = score("test", [question("x", "x*x")] * 3, attempts)
    assert (scored["solved"], scored["mean_ms"], scored["median_ms"], scored["median_size"]) == (1, 4, 3, 5 / 3)


@pytest.mark.parametrize(
    ("first", "second", "verdict"),
    [([5] * 6, [1] * 6, "agrees"), ([1] * 6, [5] * 6, "differs"), ([5], [1], "too little evidence")],
)
def test_a_finding_needs_evidence(first, second, verdict):
    assert compare_samples("", "", {"first": first, "second": second}).verdict == verdict


@pytest.mark.parametrize(
    ("answer", "outcome"),
    [("x*Abs(x)/2", "solved"), ("x^2/2", "right for x > 0"), ("x^3", "wrong"), ("jacobi_sn(x, 2)", "unjudged")],
)
def test_a_peers_answer(answer, outcome):
    assert judge_answer(parse("sqrt(x^2)"), answer)[0] == outcome
