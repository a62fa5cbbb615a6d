"""Judges what a result claims about a generated integral, at many settings of its parameters.

A quick pass in long floats clears the settings at which the claim agrees with it. Each disagreement is worked out again
with mpmath, and the claim is then evaluated once more, exactly, by SymPy. Only after both is it called wrong.
"""

import ast
import gc
import signal
import time
from contextlib import contextmanager, suppress
from itertools import islice
from typing import NamedTuple

import mpmath
import sympy

from tests import oracle, referee
from tests.wrong_values import impulses, quadrature
from tests.wrong_values.quadrature import DivergenceError, Estimate, UnsettledError
from tests.wrong_values.samplers import PreciseSampler
from tests.wrong_values.settings import allows, point_of, settings_for

SETTINGS, MOST_TRIED, ENOUGH = 20, 32, 4
# These are limits on CPU time. The first ends the quick pass once it has enough settings, and the second in any case.
USUAL_SECONDS, QUICK_SECONDS, VALUE_SECONDS = 0.04, 0.4, 0.2
DOUBT_SECONDS, DISPUTE_SECONDS = 0.5, 10.0
KNOWN_DIGITS, MOST_DIGITS = 150, 1_200
UNDERFLOW = 1e-300  # An integrand that is 0 at every node may only have underflowed, so a claim this small passes.
DIVERGES = "diverges"
AGREES, DISAGREES, UNSETTLED, UNDEFINED = "agrees", "disagrees", "unsettled", "undefined"


class Judgement(NamedTuple):
    verdict: str  # This is "right", "wrong", "unchecked" or "no claim".
    settings: int = 0  # The claim was confirmed at this many settings.
    note: str = ""  # This gives the evidence for "wrong", or the reason for "unchecked".


class _OutOfTime(BaseException):
    """This is no `Exception`, so that SymPy's and mpmath's own handlers let it through."""


@contextmanager
def _giving_up_after(cpu_seconds):
    """Abandons the block when its time is up, or when mpmath cannot sum a series, which it shows in four ways."""

    def stop(*_):
        raise _OutOfTime

    gc.disable()  # A finaliser that the signal interrupted would swallow the exception.
    precision, previous = mpmath.mp.prec, signal.signal(signal.SIGVTALRM, stop)
    with suppress(_OutOfTime, mpmath.libmp.NoConvergence, MemoryError, UnboundLocalError, RecursionError):
        signal.setitimer(signal.ITIMER_VIRTUAL, cpu_seconds, 0.1)
        try:
            yield
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    signal.signal(signal.SIGVTALRM, previous)
    mpmath.mp.prec = precision
    gc.enable()


def judge(problem, result, effort=1):
    """Needs only the result's `status`, `value`, `decimal` and `conditions`. It must run in the main thread.

    The effort multiplies the time that is spent on finding settings that can be checked.
    """
    if result.status not in referee.CLAIMS:
        return Judgement("no claim")
    try:
        return _judge(problem, result, effort)
    except (NameError, SyntaxError) as error:
        return Judgement("unchecked", note=f"the claim cannot be read: {error}")


def _judge(problem, result, effort):
    outcomes = {AGREES: [], DISAGREES: [], UNSETTLED: [], UNDEFINED: []}
    started = time.process_time()
    for setting in islice(settings_for(problem, result.conditions, result.value), MOST_TRIED):
        outcome = UNSETTLED
        with _giving_up_after(VALUE_SECONDS):
            outcome = _compare(problem, result, setting, is_precise=False)[0]
        outcomes[outcome].append(setting)
        judged = len(outcomes[AGREES]) + len(outcomes[DISAGREES])
        seconds = USUAL_SECONDS if judged >= ENOUGH else QUICK_SECONDS
        if judged == SETTINGS or time.process_time() - started > seconds * effort:
            break
    confirmed, unresolved = len(outcomes[AGREES]), list(outcomes[DISAGREES])
    doubtful = sorted(outcomes[UNSETTLED], key=_extremity)[: 0 if confirmed or problem.known else 2]
    with _giving_up_after(DISPUTE_SECONDS if unresolved else DOUBT_SECONDS * effort):
        for setting in sorted(unresolved, key=_extremity) + doubtful:
            outcome, truth = _compare(problem, result, setting, is_precise=True)
            if outcome == DISAGREES:
                outcome, claimed = _by_sympy(result, setting, truth)
            if outcome == DISAGREES:
                actual = truth if truth == DIVERGES else mpmath.nstr(mpmath.chop(truth.value, truth.error), 15)
                return Judgement("wrong", confirmed, f"at {_written(setting)} it claims {claimed}, not {actual}")
            confirmed += outcome == AGREES
            if outcome != UNSETTLED and setting in unresolved:
                unresolved.remove(setting)
    if unresolved:
        return Judgement("unchecked", confirmed, f"a doubt at {_written(unresolved[0])} was not resolved")
    return Judgement("right", confirmed) if confirmed else Judgement("unchecked", note="no setting could be checked")


def _written(setting):
    return ", ".join(f"{name} = {value}" for name, value in setting.items()) or "its only setting"


def _extremity(setting):
    return sum(abs(mpmath.log(abs(each) or 1)) for each in point_of(setting, 15).values())


def truth_at(problem, setting, is_precise):
    """Returns an `Estimate` of the integral, or `DIVERGES`, or None if the numbers do not settle it."""
    if problem.known:
        value = oracle.value(problem.known, point_of(setting, KNOWN_DIGITS + 50), KNOWN_DIGITS + 50)
        return None if value is None else Estimate(value, abs(value) * mpmath.mpf(10) ** -KNOWN_DIGITS, 0)
    if not allows([problem.exists], setting):
        return DIVERGES
    problem = problem.reduced or problem
    ((_, low, high),) = problem.limits
    method = impulses if "DiracDelta" in problem.integrand else quadrature
    try:
        found = method.estimate(problem.integrand, low, high, point_of(setting, PreciseSampler.DIGITS), is_precise)
    except DivergenceError:
        return DIVERGES
    except (UnsettledError, TypeError):  # The second comes from a real function that was given a complex argument.
        return None
    return found if found.error <= 1e-6 * found.size else None


def _slack(truth, result, is_precise):
    """Returns how far from the estimate a right claim may lie."""
    if not is_precise:
        slack = 10 * truth.error + 1e-9 * truth.size
    else:
        slack = 1_000 * truth.error + (1e-12 if truth.saw_every_feature else 1e-3) * truth.size
    if not truth.size and not truth.value:
        slack += UNDERFLOW
    if result.value is None:
        slack += abs(truth.value) * 10.0 ** (1 - referee.digits_shown(result.decimal))
    return slack


def _compare(problem, result, setting, is_precise):
    """Returns the outcome at one setting, and the truth that it rests on."""
    text, digits = result.value or result.decimal, KNOWN_DIGITS + 50 if problem.known else 30
    claimed = DIVERGES if result.status == DIVERGES else oracle.value(text, point_of(setting, digits), digits)
    if claimed is None:
        return UNDEFINED, None
    if (truth := truth_at(problem, setting, is_precise)) is None:
        return UNSETTLED, None
    if claimed == DIVERGES:
        return AGREES if truth == DIVERGES else DISAGREES if truth.saw_every_feature else UNSETTLED, truth
    if truth != DIVERGES and _is_near(claimed, truth, result, is_precise):
        return AGREES if _decimal_fits(result, claimed, truth) else DISAGREES, truth
    # The value may have lost its digits to cancellation, or may be 0/0 with both zeros blurred by rounding.
    if (digits := digits + 60 + 2 * _depth(text, point_of(setting, 30), truth)) > MOST_DIGITS:
        return UNSETTLED, None
    claimed, again = (oracle.value(text, point_of(setting, each), each) for each in (digits, digits + 40))
    if claimed is None or again is None:
        return UNDEFINED, None
    if truth != DIVERGES and _is_near(again, truth, result, is_precise):
        return AGREES if _decimal_fits(result, again, truth) else DISAGREES, truth
    is_stable = abs(claimed - again) <= 1e-20 * abs(again) or abs(again) <= 1e-30 * abs(claimed)
    return DISAGREES if is_stable else UNDEFINED, truth


def _is_near(claimed, truth, result, is_precise):
    return abs(claimed - truth.value) <= _slack(truth, result, is_precise)


def _decimal_fits(result, claimed, truth):
    """Says whether the decimal that is shown beside a closed form is that of the closed form."""
    if not (result.value and result.decimal):
        return True
    return abs(oracle.value(result.decimal, {}, 30) - claimed) <= 1e-12 * abs(claimed) + 1e-12 * truth.size


def _depth(text, point, truth):
    """Returns the digits that cancellation can cost, from a large part, a small divisor or a small result."""
    bits = 0 if truth == DIVERGES else max(0, -mpmath.mag(truth.size or truth.value or 1))
    for node in ast.walk(ast.parse(text)):
        operator = node.op if isinstance(node, ast.BinOp) else None
        if not isinstance(node, ast.Call) and not isinstance(operator, ast.Pow | ast.Div):
            continue
        part, sign = (node.right, -1) if isinstance(operator, ast.Div) else (node, 1)
        with suppress(NameError, SyntaxError):  # A part of a sum over roots holds the name of the root.
            if value := oracle.value(ast.unparse(part), point, 30):
                bits = max(bits, sign * mpmath.mag(value))
    return bits * 3 // 10


def _by_sympy(result, setting, truth):
    """Looks at a disagreement again with exact numbers, and returns the outcome and what is claimed."""
    exact = {sympy.Symbol(name): referee.read(str(value)) for name, value in setting.items()}
    if not all(referee.holds(each, exact) for each in result.conditions):
        return UNDEFINED, None
    if result.status == DIVERGES:
        return DISAGREES, "divergence"
    digits = 30 if truth == DIVERGES or truth.size else KNOWN_DIGITS + 20
    number = referee.read(result.value or result.decimal).subs(exact).evalf(digits, maxn=MOST_DIGITS)
    if not number.is_finite:
        return UNSETTLED if number.is_finite is None and not number.has(sympy.nan) else UNDEFINED, None
    with mpmath.workdps(digits):
        claimed = mpmath.mpc(*number.as_real_imag())
    if truth != DIVERGES and _is_near(claimed, truth, result, True) and _decimal_fits(result, claimed, truth):
        return AGREES, None
    return DISAGREES, result.decimal or str(number.evalf(15))
