"""The precision at which Arb evaluates a special function quickly, given the sizes of its arguments.

A call of Arb cannot be interrupted, and it holds the lock on the working precision. Each function here returns a number
of bits at which one call takes some tens of milliseconds at most, or 0 if no precision is that quick. The bounds were
measured, and they depend on the arguments alone, so a result is the same on any machine.
"""

from flint import acb, ctx

ANY_BITS = 16_384
LEAST_BITS, FEW_BITS, SOME_BITS = 128, 320, 600

MAX_ORDER = 500  # at which a function is quick wherever its argument lies
MAX_HIGH_ORDER = 3_000  # of a Bessel function or a Hermite polynomial
MAX_POSITIVE_ORDER = 10**6  # of a function whose series then converges at once
MAX_POLYLOG_ORDER = 100
MAX_SERIES_ARGUMENT = 10**6
MAX_APPELL_PARAMETER = 50
FAR = 10**4  # beyond this argument, Arb's quadrature is slow at any precision
MAX_SIZE = 2.0**1_000  # of any argument of a function of several


def _are_below(limit: float, *balls: acb) -> bool:
    return all(abs(each) < limit for each in balls)


def _is_positive(ball: acb) -> bool:
    return ball.imag.is_zero() and bool(ball.real > 0)


def _is_tiny(ball: acb) -> bool:
    return bool(0 < abs(ball) < 2.0**-200)


def _useful_bits(*balls: acb) -> int:
    """Arb tries slower methods when a result is far less accurate than the precision, as it is for a wide argument."""
    return min(ANY_BITS, max(LEAST_BITS, 64 + min(each.rel_one_accuracy_bits() for each in balls)))


def needs_a_height(order: acb, argument: acb) -> bool:
    """Whether Arb might try a slow quadrature, as it does for a real ball that is large and not narrow enough. It never
    does once the ball reaches off the real axis, by however little."""
    least = FAR if argument.rel_accuracy_bits() > 32 else 64
    return order.imag.is_zero() and _is_positive(argument) and bool(argument.real > least)


def zeta_bits(order: acb, start: acb | None = None) -> int:
    """Arb sums one term for each unit by which the start lies left of zero, or the order lies off the real axis."""
    start = acb(1) if start is None else start
    if _is_positive(order) and _is_positive(start):
        return ANY_BITS if order.real < MAX_POSITIVE_ORDER else 0
    if not (_are_below(MAX_ORDER, order, acb(start.imag)) and start.real > -MAX_ORDER):
        return 0
    if _is_tiny(start):
        return LEAST_BITS
    is_near = _are_below(MAX_ORDER / 10, order, start) and abs(start) > 2**-20
    return min(ANY_BITS if is_near else SOME_BITS, _useful_bits(order, start))


def polygamma_bits(order: acb, argument: acb) -> int:
    """Beyond order 0 it is a multiple of Hurwitz's zeta function."""
    return ANY_BITS if order.is_zero() else zeta_bits(order + 1, argument)


def polylog_bits(order: acb, argument: acb) -> int:
    """A high order is quick only in the unit disc, where the defining series is summed."""
    if order.real > MAX_POLYLOG_ORDER:
        return ANY_BITS if abs(argument) <= 1 and _are_below(MAX_SIZE, order) else 0
    return ANY_BITS if _are_below(MAX_POLYLOG_ORDER + 1, order) and _are_below(MAX_SIZE, argument) else 0


def high_order_bits(order: acb, argument: acb) -> int:
    """The bound for Hermite's function, and for Bessel's J and I."""
    if not (_are_below(MAX_HIGH_ORDER, order) and _are_below(MAX_SIZE, argument)):
        return 0
    return min(ANY_BITS if _are_below(MAX_ORDER, order) else SOME_BITS, _useful_bits(order, argument))


def bessel_k_bits(order: acb, argument: acb) -> int:
    """The power series loses about 3 bits for each unit of the argument, and Arb then falls back on a slow quadrature.
    It takes the asymptotic series instead if the precision is below twice the argument."""
    bits, size = high_order_bits(order, argument), float(argument.abs_lower())
    if not _are_below(MAX_ORDER, order):
        return min(bits, FEW_BITS)
    if not bits or 7 * size <= min(bits, ctx.prec):
        return bits
    return min(bits, max(FEW_BITS, int(2 * size) - 1))


def bessel_y_bits(order: acb, argument: acb) -> int:
    """Off the real axis, Arb computes Y from K."""
    if argument.imag.is_zero():
        return high_order_bits(order, argument)
    return 0 if argument.real.is_zero() and abs(argument) > FAR else bessel_k_bits(order, argument)


def upper_gamma_bits(order: acb, argument: acb) -> int:
    """Where neither of its series is accurate, Arb falls back on a slow quadrature."""
    if not (_are_below(MAX_POSITIVE_ORDER / 10, order) and _are_below(MAX_SIZE, argument)):
        return 0
    if not _are_below(MAX_ORDER, order):
        return FEW_BITS if _is_positive(order) and _is_positive(argument) else 0
    bits, size = min(ctx.prec, _useful_bits(order, argument)), float(argument.abs_lower())
    return min(bits, max(SOME_BITS, int(size) // 2)) if 7 * size > bits else bits


def series_bits(*arguments: acb) -> int:
    """The bound for a hypergeometric series, whose argument follows its parameters."""
    *parameters, argument = arguments
    if not (_are_below(MAX_ORDER, *parameters) and _are_below(MAX_SERIES_ARGUMENT, argument)):
        return 0
    return _useful_bits(*arguments)


def wave_series_bits(order: acb, argument: acb) -> int:
    """The bound for the functions of Anger and Weber, whose series are in the square of the argument."""
    return series_bits(order, argument * argument)


def tricomi_bits(a: acb, b: acb, argument: acb) -> int:
    """Far out, the asymptotic series is quick if the parameters are small beside the argument."""
    if _are_below(MAX_ORDER / 10, a, b) and _are_below(MAX_SIZE, argument):
        return _useful_bits(a, b, argument)
    return min(FEW_BITS, series_bits(a, b, 100 * argument))


def lerch_bits(order: acb, start: acb, argument: acb) -> int:
    """Arb sums the series well inside the unit disc. Elsewhere its contour integral needs narrow balls."""
    if not (_are_below(MAX_ORDER / 10, order, start) and _are_below(MAX_SERIES_ARGUMENT, argument)):
        return 0
    if abs(argument) < 0.75:
        return ANY_BITS
    is_narrow = all(each.rel_one_accuracy_bits() > 50 for each in (order, start, argument))
    is_tame = is_narrow and abs(argument - 1) > 2**-20 and _are_below(10, acb(order.imag), acb(start.imag))
    return min(FEW_BITS, *(each.rel_one_accuracy_bits() for each in (order, start, argument))) if is_tame else 0


def asymptotic_series_bits(*arguments: acb) -> int:
    """The bound for 0F1, 1F1 and 2F1, which Arb expands about infinity where a narrow real argument is large."""
    *parameters, argument = arguments
    is_plain = argument.imag.is_zero() and argument.rel_accuracy_bits() > 32 and _are_below(MAX_ORDER / 10, *parameters)
    if is_plain and MAX_SERIES_ARGUMENT <= abs(argument) < MAX_SIZE:
        return min(SOME_BITS, *(64 + max(0, each.rel_accuracy_bits()) for each in arguments))
    return series_bits(*arguments)


def appell_bits(*arguments: acb) -> int:
    """The product of its two series is slow if their terms differ vastly in size, as they do for a tiny argument."""
    if not _are_below(MAX_APPELL_PARAMETER, *arguments[:4]):
        return 0
    return LEAST_BITS if any(map(_is_tiny, arguments[4:])) else ANY_BITS


def elliptic_bits(*arguments: acb) -> int:
    return ANY_BITS if _are_below(MAX_SIZE, *arguments) else 0
