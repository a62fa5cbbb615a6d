"""Works out the integral of a smooth function times one `DiracDelta`, at one setting of its parameters."""

import ast

import mpmath
import numpy as np

from tests.wrong_values.features import features_of, precise_place
from tests.wrong_values.quadrature import Estimate, UnsettledError
from tests.wrong_values.samplers import FastSampler, PreciseSampler, from_long


def estimate(integrand, low, high, point, is_precise):
    """Sums the function over the slope of the impulse's argument at each zero, with half for a zero at a limit."""
    calls = (each for each in ast.walk(ast.parse(integrand)) if isinstance(each, ast.Call))
    impulse = next(each for each in calls if each.func.id == "DiracDelta")
    argument, weight = (
        ast.unparse(impulse.args[0]),
        ast.unparse(ast.parse(integrand)).replace(ast.unparse(impulse), "1"),
    )
    fast, precise = FastSampler(point), PreciseSampler(point)
    with np.errstate(all="ignore"), mpmath.workdps(precise.DIGITS):
        ends = [precise.constant(low), precise.constant(high)]
        features, is_all = features_of(argument, *sorted(map(fast.constant, (low, high))), fast)
        touches = any(each.kind != "zero" and abs(fast.at(argument, each.place)) < 1e-13 for each in features)
        if touches or not is_all or ends[0] == ends[1]:
            raise UnsettledError
        at_ends = [end for end in ends if mpmath.isfinite(end) and abs(precise.exactly_at(argument, end)) < 1e-80]
        zeros = [
            precise_place(each, precise) if is_precise else from_long(each.place)
            for each in features
            if each.kind == "zero"
        ]
        inside = [zero for zero in zeros if all(abs(zero - end) > 1e-15 for end in at_ends)]
        terms, blur, step = [], 0, mpmath.mpf(10) ** -30
        for zero, share in [(each, 1) for each in inside] + [(each, 0.5) for each in at_ends]:
            slope = (
                abs(precise.exactly_at(argument, zero + step) - precise.exactly_at(argument, zero - step)) / 2 / step
            )
            if not slope > 1e-12:
                raise UnsettledError
            height, beside = (precise.exactly_at(weight, each) for each in (zero, zero + 1e-10))
            terms.append(share * height / slope)
            blur += abs(beside - height) / slope  # A weight that vanishes at the zero still needs a scale for errors.
        total, size = mpmath.fsum(terms), mpmath.fsum(terms, absolute=True) + blur
        if not mpmath.isfinite(size):
            raise UnsettledError

        return Estimate(
            total if ends[0] < ends[1] else -total, size * 1e-20 + blur * (1e-20 if is_precise else 1e-7), size
        )
