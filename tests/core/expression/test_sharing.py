"""What outlasts a call must not grow without end, or change any result."""

import gc
import weakref
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

import symint
from symint.core.expression import X, number
from symint.core.expression.collecting import collect
from symint.core.expression.tree import MIN_SWEEP
from symint.core.syntax.parser import parse


def churn(first, count):
    for each in range(first, first + count):
        collect(X + number(each))


def test_a_node_that_is_held_stays_the_only_one_and_the_others_are_freed():
    held, dropped = parse("sin(x/7919) + x^(3/7919)"), weakref.ref(collect(parse("7907*x + cos(7907*x)")))
    for first in range(10**9, 10**9 + 40 * MIN_SWEEP, MIN_SWEEP):
        churn(first, MIN_SWEEP)
        if dropped() is None:
            break
    assert dropped() is None
    assert parse("sin(x/7919) + x^(3/7919)") is held


@pytest.mark.slow
def test_threads_agree_on_each_node_through_the_sweeps():
    def build(first):
        kept = []
        for each in range(100):
            kept.append(X ** number(10**6 + each))
            churn(first + 300 * each, 300)
        return kept

    with ThreadPoolExecutor(3) as threads:
        one, *others = threads.map(build, (10**10, 10**11, 10**12))
    assert others == [one, one]


@pytest.mark.slow
def test_a_result_does_not_depend_on_earlier_calls():
    texts = ["x*sqrt(a + b*x)", "1/(x^3 + 1)", "sec(t)^3", "x*sqrt(b + a*x)", "Abs(x - a)", "exp(2*x)*cos(x)^2"]

    def results(order):
        return {text: replace(symint.integrate(text, timeout=60), seconds=0).to_dict() for text in order}

    first = results(texts)
    churn(10**13, 2 * MIN_SWEEP)
    assert results(texts[::-1]) == first


def test_the_garbage_collector_is_left_as_it_was():
    before = gc.get_threshold()
    symint.integrate("x*log(x)")
    assert gc.get_threshold() == before
