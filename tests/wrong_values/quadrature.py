"""Works out a single integral at one setting of its parameters, or finds that it diverges.

The range is cut at every feature, and each piece is halved into two rays that start at its ends. A ray is integrated
in the logarithm of the distance from its start, where a singular end, a narrow peak and a long tail are all smooth. The
power law at the open end of that logarithm says whether the integral converges, and how much is left beyond the nodes.
"""

from itertools import combinations, pairwise
from typing import NamedTuple

import mpmath
import numpy as np
from numpy.polynomial import legendre

from tests.wrong_values.features import anatomy_of, features_of, precise_place
from tests.wrong_values.samplers import LONG, FastSampler, PreciseSampler, from_long

_NODES, _WEIGHTS = legendre.leggauss(24)
# The last Legendre coefficients of a panel show how well it is resolved. They far exceed the rule's real error.
_LAST_COEFFICIENTS = legendre.legvander(_NODES, 23)[:, -3:] * _WEIGHTS[:, None] * 4
_PROBES = np.array([1, 8, 64, 512.0])
_CLUSTER = 1 + np.sqrt(np.arange(48) / 47.3)
_GRADING = np.array([1, 0.5, 0.22, 0.07, 0])


class Estimate(NamedTuple):
    value: mpmath.mpc
    error: mpmath.mpf
    size: mpmath.mpf  # This is the integral of the absolute value, which sets the scale of the rounding errors.
    saw_every_feature: bool = True


class DivergenceError(Exception):
    """The integral diverges."""


class UnsettledError(Exception):
    """The numbers do not show what the integral is."""


class _Ray(NamedTuple):
    anchor: object
    direction: int
    near: float
    far: float
    window: float | None = None  # An oscillating tail is faded out at this distance, and at multiples of it.


def estimate(integrand, low, high, point, is_precise):
    """Returns an `Estimate`, or raises `DivergenceError` or `UnsettledError`."""
    fast = FastSampler(point)
    sampler = PreciseSampler(point) if is_precise else fast
    with np.errstate(all="ignore"), mpmath.workdps(PreciseSampler.DIGITS if is_precise else 25):
        ends = [sampler.constant(low), sampler.constant(high)]
        if any(end.imag or end != end for end in ends):
            raise UnsettledError
        sign, ends = (1 if ends[0].real < ends[1].real else -1), sorted(end.real for end in ends)
        if ends[0] == ends[1]:
            return Estimate(*[mpmath.mpf(0)] * 3)
        places, is_all = _places(
            integrand, ends, sorted(fast.constant(each).real for each in (low, high)), fast, sampler
        )
        value, error, size = _over_rays(integrand, places, ends, fast, sampler)
        if not np.isfinite([value, error, size]).all():
            raise UnsettledError
        return Estimate(sign * from_long(value), from_long(error), from_long(size), is_all)


def _places(integrand, ends, rough_ends, fast, sampler):
    """Returns the finite limits and the features between them, in order, and whether no feature was left out."""
    places = [end for end in ends if abs(end) < np.inf]
    if ends[0] < 0 < ends[1]:
        places.append(sampler.constant("0"))
    found = [features_of(guard, *rough_ends, fast) for guard in anatomy_of(integrand).guards]
    # Zeros are located far better than extrema, so they come first when two features are at one place.
    for feature in sorted((each for features, _ in found for each in features), key=lambda each: each.kind != "zero"):
        place = feature.place if sampler is fast else precise_place(feature, sampler)
        gap = sampler.nearest * (1e-4 if feature.kind == "zero" else 1e3) * max(abs(place), 1e-3)
        if ends[0] < place < ends[1] and all(abs(place - each) > gap for each in places):
            places.append(place)
    return sorted(places), all(is_all for _, is_all in found)


def _over_rays(integrand, places, ends, fast, sampler):
    def ray(anchor, direction, length):
        near = sampler.nearest * max(abs(float(anchor)), min(length, 1) / 10)
        return _Ray(anchor, direction, min(near, length / 1e4), length)

    rays = []
    for left, right in pairwise(places):
        rays += [ray(left, 1, half := float(right - left) / 2), ray(right, -1, half)]
    tails = [
        ray(anchor, direction, sampler.furthest * max(1, abs(float(anchor)) / 1e3))
        for end, anchor, direction in ((ends[0], places[0], -1), (ends[1], places[-1], 1))
        if abs(end) == np.inf
    ]
    _look_for_hidden_poles(
        integrand, [each for each in rays + tails if each.anchor not in ends and each.anchor], sampler
    )
    remainders = _at_starts(integrand, rays + tails, sampler)
    for tail in tails:
        tail, remainder = _at_infinity(integrand, tail, fast, sampler)
        rays.append(tail)
        remainders.append(remainder)
    if None in remainders:  # This is raised only now, because another end may have shown divergence.
        raise UnsettledError
    value, error, size = _adaptive(integrand, rays, sampler)
    for rest, doubt in remainders:
        value, error, size = value + rest, error + doubt, size + abs(rest)
    return value, error, size


def _power_law(integrand, masses, sampler):
    """Returns what lies beyond an end, with its error, or None if that is unclear.

    The masses are the integrand times the distance at four probes, of which the first is nearest to the open end.
    """
    if not np.isfinite(masses).all():
        return None
    if not masses.all():
        return None if masses[0] else (0, 0)
    slope, next_slope, last_slope = np.log(masses[1:] / masses[:-1]) / np.log(_PROBES[1])
    flat = sampler.nearest**0.5
    # A logarithm makes the slope drift, so this bounds what the slope may yet become beyond the probes.
    final = slope.real - 1.5 * abs(next_slope - slope) * np.log(sampler.nearest) / np.log(_PROBES[1])
    # A small power can make it drift for longer still, so a drift towards convergence is followed until it dies away.
    if (drift := (slope - next_slope).real) > flat:
        fall = (next_slope - last_slope).real - drift
        final = max(final, slope.real + 2 * drift**2 / fall) if fall > 0 else np.inf
    if slope.real < flat and final < (0.1 if anatomy_of(integrand).has_plain_exponents else flat):
        raise DivergenceError
    if slope.real < flat:
        return 0, 1e4 * abs(masses).max()  # This is either noise, which is then negligible, or a slow divergence.
    return masses[0] / slope, abs(masses[0] / slope) * min(abs((next_slope - slope) / slope**2), 1e3)


def _probes_at_starts(integrand, rays, evaluate):
    distances = np.array([ray.near for ray in rays])[:, None] * _PROBES
    directions = np.array([ray.direction for ray in rays])[:, None]
    return evaluate(integrand, [ray.anchor for ray in rays], directions * distances) * distances + 0j


def _look_for_hidden_poles(integrand, rays, sampler):
    for masses in _probes_at_starts(integrand, rays, sampler.shape_beside) if rays else ():
        _power_law(integrand, masses, sampler)


def _at_starts(integrand, rays, sampler):
    probes = _probes_at_starts(integrand, rays, sampler.beside)
    return [_at_start(integrand, ray, masses, sampler) for ray, masses in zip(rays, probes, strict=True)]


def _at_start(integrand, ray, masses, sampler):
    """A peak at 0 that is narrower than the probes reach looks like a pole, but the integrand is finite there."""
    try:
        return _power_law(integrand, masses, sampler)
    except DivergenceError:
        if ray.anchor == 0 and 0 < abs(sampler.beside(integrand, [ray.anchor], np.zeros((1, 1)))[0, 0]) < np.inf:
            raise UnsettledError from None
        raise


def _at_infinity(integrand, tail, fast, sampler):
    """Returns the part of a tail that is to be integrated, and what lies beyond that part."""

    def masses_at(distances):
        return sampler.beside(integrand, [tail.anchor], tail.direction * distances[None, :])[0] * distances + 0j

    distances = np.geomspace(1e-6, tail.far, 60)
    masses = abs(sampler.beside(integrand, [tail.anchor], tail.direction * distances[None, :])[0]) * distances
    if np.isinf(masses).any():
        if np.isinf(masses[~np.isnan(masses)][-1]):
            raise DivergenceError
        return tail, None
    usable = len(masses) if np.isfinite(masses).all() else np.argmin(np.isfinite(masses))
    if usable < 8:
        return tail, None
    distances, masses = distances[:usable], masses[:usable]
    frequencies = _frequencies(integrand, tail.direction, fast)
    window = 120 / min(frequencies) if frequencies and None not in frequencies else None
    last = max(np.nonzero(masses > 1e-22 * masses.max())[0], default=0)
    if last < usable - 1 and masses[-1] <= masses[-2]:
        tail = tail._replace(far=max(distances[last + 1], 1e4 * tail.near))
        if not window or tail.far < 13 * window:
            return tail, (0, 0)
    elif not frequencies:
        return tail._replace(far=distances[-1]), _power_law(integrand, masses_at(distances[-1] / _PROBES), sampler)
    else:
        near, far = (masses_at(distances[-1] * _CLUSTER / each) for each in (2_000, 2))
        growth = np.log(abs(far).max() / abs(near).max()) / np.log(1_000)
        keeps_sign = not far.imag.any() and ((far.real >= 0).all() or (far.real <= 0).all())
        # The growth is known only roughly. That settles a borderline case only if all the exponents are plain numbers.
        is_plain = anatomy_of(integrand).has_plain_exponents and "log" not in integrand
        margin, borderline = (-0.08 if is_plain else 0.3), (0 if keeps_sign else 1)
        if growth > borderline + margin and (window or keeps_sign):
            raise DivergenceError
        if not window or not growth < borderline - 0.08:
            return tail, None
    return tail._replace(far=13 * window, window=window), (0, 0)


def _frequencies(integrand, direction, fast):
    """Returns the frequencies and beats of a tail's waves, with None for each wave whose frequency keeps changing."""
    found = []
    for phase in anatomy_of(integrand).phases:
        first, second = np.diff(fast.at(phase, direction * np.array([1e9, 2e9, 3e9], LONG)).real) / 1e9
        if not abs(first) < 1e-10:
            found.append(abs(float(first)) if abs(first - second) < 1e-9 * abs(first) else None)
    if None in found:
        return [None]
    return found + [abs(one - other) for one, other in combinations(found, 2) if abs(one - other) > 1e-9 * one]


def _adaptive(integrand, rays, sampler):
    """Returns the integral over the rays, its error, and the integral of the absolute value."""
    panels = []
    for index, ray in enumerate(rays):
        near, far = np.log(ray.near), np.log(ray.far)
        cuts = far - (far - near) * _GRADING if far - near < 32 else np.linspace(near, far, int(far - near) // 5)
        if ray.window:
            cuts = np.concatenate([np.linspace(near, far - np.log(64), 6)[:-1], far + np.log(np.arange(1, 65) / 64)])
        panels += [(index, *pair) for pair in pairwise(cuts)]
    owners, lows, highs = map(np.array, zip(*panels, strict=True))
    directions, finished, spent, size = np.array([ray.direction for ray in rays]), [], 0, 0
    for depth in range(30):
        halves = (highs - lows)[:, None] / 2
        distances = np.exp(lows[:, None] + halves * (1 + _NODES))
        anchors = [rays[each].anchor for each in owners]
        masses = sampler.beside(integrand, anchors, directions[owners, None] * distances) * (distances * halves)
        if not np.isfinite(masses).all():
            raise UnsettledError
        errors, sizes = abs(masses @ _LAST_COEFFICIENTS).sum(axis=1), abs(masses) @ _WEIGHTS
        is_rough = errors > sampler.tolerance * (size + sizes.sum())
        spent += len(owners)
        if spent + 2 * is_rough.sum() > sampler.max_panels or depth == 29:
            is_rough[:] = False
        # Where the coefficients have fallen far, the rule's error is far smaller again.
        errors *= np.minimum(1, 100 * np.sqrt(errors / np.maximum(sizes, np.finfo(LONG).tiny)))
        finished.append([each[~is_rough] for each in (owners, distances, masses * _WEIGHTS, errors)])
        size += sizes[~is_rough].sum()
        if not is_rough.any():
            break
        owners, lows, highs = owners[is_rough], lows[is_rough], highs[is_rough]
        middles = (lows + highs) / 2
        owners, lows, highs = np.tile(owners, 2), np.concatenate([lows, middles]), np.concatenate([middles, highs])
    owners, distances, terms, errors = map(np.concatenate, zip(*finished, strict=True))
    is_faded = np.array([bool(ray.window) for ray in rays])
    value, error = terms[~is_faded[owners]].sum(), errors.sum()
    for index in np.nonzero(is_faded)[0]:
        part, doubt = _faded(terms[owners == index], distances[owners == index] / rays[index].window)
        value, error = value + part, error + doubt
    return value, error, size


def _shanks(sums):
    """Returns the last transforms of the second and the third order of seven sums, by Wynn's epsilon algorithm."""
    columns = [np.zeros(len(sums) + 1), sums]
    while len(columns[-1]) > 1:
        columns.append(columns[-2][1:-1] + 1 / np.diff(columns[-1]))
    return columns[5][-1], columns[7][-1]


def _faded(terms, distances):
    """Sums an oscillating tail under ever wider smooth windows, and extrapolates what does not oscillate."""
    sums = np.array([(terms * np.exp(-((distances / width) ** 8))).sum() for width in 2 ** np.linspace(0, 3, 7)])
    best = sums[-1], abs(sums[-1] - sums[-3]) * 10
    # Bessel functions leave a part that falls as an unknown power, which Shanks's transformation finds.
    if np.diff(sums).all() and abs(sums[-1] - sums[-2]) < 0.97 * abs(sums[-2] - sums[-3]):
        second, third = _shanks(sums)
        best = min(best, (third, abs(third - second) * 10), key=lambda each: each[1])
    for order in range(1, 6):
        sums = sums[1:] + np.diff(sums) / (2 ** (order / 2) - 1)
        best = min(best, (sums[-1], abs(sums[-1] - sums[-2]) * 10), key=lambda each: each[1])
    return best
