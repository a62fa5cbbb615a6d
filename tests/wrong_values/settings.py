"""Chooses the settings of the parameters at which a claim is judged."""

import re
from fractions import Fraction
from random import Random

from tests import oracle
from tests.wrong_values.samplers import is_slow

DRAWS = 400
_ALWAYS_SPECIAL = [Fraction(each) for each in (0, 0, 1, 1, -1, 2, "1/2")]


def point_of(setting, digits):
    """Turns a setting, whose values are fractions or texts such as `2*pi`, into mpmath's numbers."""
    return {
        name: oracle.value(each, {}, digits) if isinstance(each, str) else oracle.value("x", {"x": each}, digits)
        for name, each in setting.items()
    }


def allows(statements, setting):
    point = {name: oracle.value(each, {}, 30) if isinstance(each, str) else each for name, each in setting.items()}
    return all(_holds(each, point) for each in statements)


def _holds(statement, point):
    if membership := re.fullmatch(r"(.+) (real|integer|even|odd)", statement):
        value = oracle.value(membership[1], point, 30)
        period, rest = {"integer": (1, 0), "even": (2, 0), "odd": (2, 1)}.get(membership[2], (None, None))
        return value is not None and not value.imag and (period is None or value.real % period == rest)
    return bool(oracle.value(statement.replace(" = ", " == "), point, 30))


def settings_for(problem, conditions, value):
    """Yields different settings that the assumptions and the conditions allow, always the same for the same claim.

    Most are generic, from 0.001 to 1,000 and of both signs. Every third draw is special: it has a parameter at 0, at 1,
    at a limit, at a number that the problem or the claim mentions, or equal to another parameter. A few lie just inside
    the edge of the conditions, since that is where a condition that is too generous shows. A slow integrand gets only
    a few settings, so they are milder, and those at an edge come sooner.
    """
    random, names = Random(str(problem)), problem.parameters
    whole = {name for name in names if f"{name} integer" in problem.assume}
    statements, special = [*problem.assume, *conditions], _special_values(problem, conditions, value)
    seen, allowed, refused, edges = [], None, None, 0
    is_mild = is_slow(f"{problem.integrand} {value}")
    for index in range(DRAWS if names else 1):
        setting = {name: (_mild if is_mild else _generic)(random, name in whole, index % 3 == 1) for name in names}
        for name in names:
            if f"{name} > 0" in statements:
                setting[name] = abs(setting[name])
        if index % 3 == 2:
            _specialise(setting, special, random)
        elif index >= 60 and index % 2 and allowed:  # The conditions are narrow, so the draw stays near a success.
            setting = {name: each if name in whole else _nudged(each, random) for name, each in allowed.items()}
        elif index >= 60 and index % 2:
            name = random.choice(names)
            setting[name] = _nudged(random.choice([each for each in special if not isinstance(each, str)]), random)
        if edges < 3 and (index % 4 == 3 or (is_mild and not edges)) and allowed and refused:
            setting, refused, edges = _near_edge(allowed, refused, whole, statements), None, edges + 1
        if setting in seen:
            continue
        seen.append(setting)
        if allows(statements, setting):
            allowed = setting if index % 3 != 2 else allowed
            yield setting
        elif index % 3 == 0 and allows(problem.assume, setting):
            refused = setting


def _generic(random, is_whole, is_wide):
    sign = random.choice([1, -1])
    if is_whole:
        return Fraction(sign * (round(10 ** random.uniform(0.5, 3)) if is_wide else random.randint(0, 12)))
    size = 10 ** (random.uniform(-3, 3) if is_wide else random.uniform(-1, 1.5))
    return sign * Fraction(f"{size:.4g}")


def _mild(random, is_whole, is_wide):
    if is_whole:
        return Fraction(random.randint(-12, 24) if is_wide else random.randint(-2, 6))
    size = 10 ** (random.uniform(-1.3, 1.3) if is_wide else random.uniform(-0.7, 0.7))
    return random.choice([1, -1]) * Fraction(f"{size:.4g}")


def _nudged(number, random):
    return Fraction(f"{float(number) * 2 ** (random.uniform(-1, 1) * random.choice([1, 0.1])):.6g}")


def _special_values(problem, conditions, value):
    limits = [each for _, *ends in problem.limits for each in ends if not re.search(r"\b([a-z]|oo)\b", each)]
    thresholds = re.findall(r"(?:[<>=] |Eq\(\w, )(-?[\d/*pi]+)(?=[,)]|$)", " ,".join([*conditions, value or ""]))
    numbers = [Fraction(each) for each in re.findall(r"\b\d+(?:/[1-9]\d*)?", problem.integrand)]
    numbers = [each for each in numbers if each <= 20 or not is_slow(problem.integrand)]
    numbers = [sign * each for each in numbers if 0.001 <= each <= 1_000 for sign in (1, -1)]
    texts = [_fraction_or_text(each) for each in 2 * limits + 2 * thresholds]
    return _ALWAYS_SPECIAL + numbers + texts


def _fraction_or_text(text):
    return Fraction(text) if re.fullmatch(r"-?\d+(/[1-9]\d*)?", text) else text


def _specialise(setting, special, random):
    first, *others = random.sample(sorted(setting), len(setting))
    if others and random.random() < 0.45:
        setting[first] = setting[others[0]] * random.choice([1, 1, 1, -1, -1, 2])
        return
    for name in [first, *(each for each in others if random.random() < 0.3)]:
        setting[name] = random.choice(special)


def _near_edge(inside, outside, whole, statements):
    for _ in range(11):
        middle = {name: each if name in whole else (each + outside[name]) / 2 for name, each in inside.items()}
        inside, outside = (middle, outside) if allows(statements, middle) else (inside, middle)
    return {name: each if abs(each) >= 0.001 or name in whole else Fraction(1, 1_000) for name, each in inside.items()}
