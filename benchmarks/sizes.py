"""How late a call with `timeout=1` returns, when an exponent, an order or a frequency is huge.

Each call runs in a worker whose address space is capped at 3 GB. A call fails if it takes more than 1.3 s, raises
anything but `InputError`, or ends the worker. CPU time is shown beside wall time, which a busy machine stretches.

python -m benchmarks.sizes [--calls CALL ...] [--powers POWER ...] [--every COUNT] [--match TEXT]
"""

import argparse
import multiprocessing
import resource
import sys
import time
from collections.abc import Iterable, Iterator
from itertools import product
from multiprocessing.connection import Connection
from typing import NamedTuple

import symint

TIMEOUT, ALLOWED, PATIENCE = 1, 1.3, 20  # seconds; after the last, the worker is killed
MAX_MEMORY = 3 * 2**30
CALLS = ("integrate", "verify_right", "verify_wrong", "integrate_limits", "verify_limits")
LIMITS = [(0, 1), (0, "oo"), (1, 2), ("-oo", "oo"), (0, "pi")]

# fmt: off
SHAPES = [
    # Whole powers, and the degrees of polynomials.
    "x^N", "x^N*exp(x)", "x^N*exp(-x^2)", "exp(-x)/x^N", "x^N*sin(x)", "x^N*log(x)", "x^N*atan(x)", "x^N/(x + 1)",
    "x^N/(x^2 + a)", "x^N*sqrt(x + 1)", "x^N/sqrt(1 - x^2)", "x^N/(exp(x) - 1)", "(x + 1)^N", "x*(x + 1)^N",
    "(x^2 + 1)^N", "1/(x^2 + 1)^N", "(a + b*x)^N*(c + d*x)^N", "x^N*(1 - x)^N", "1/(x^N + 1)", "1/(x*(x^N + a))",
    "1/(x^N + x + 1)", "(x^N - 1)/(x - 1)", "sqrt(x^N + 1)", "Abs(x^N - 2)", "exp(-x^N)", "sin(x^N)", "log(x^N + 1)",
    "sin(x)^N", "(x + 1)^N*sin(x)^N", "sin(x)^N*cos(x)^(N + 1)", "tan(x)^N", "sec(x)^N", "sinh(x)^N", "(sin(x)/x)^N",
    "1/(2 + cos(x))^N", "1/(1 + sin(x)^N)", "exp(x)*cos(x)^N", "log(x)^N", "x/log(x)^N", "asin(x)^N", "(exp(x) + 1)^N",
    "(x + sqrt(2))^N*a^N", "(1 + I)^N*x", "pi^N*Abs(x - pi^N)",
    # Rational exponents.
    "x^(1/N)*exp(-x)", "x^(N/3)/(x + 1)", "1/(1 + x^(1/N))", "(x + 1)^(1/N)/x", "(x^2 + 1)^(N + 1/2)",
    "x^(1/N)/(sqrt(x) + 1)", "(1 - x^2)^((N + 1)/N)", "sin(x)^(1/N)", "tan(x)^(N + 1/2)", "1/(x^2 + 2^(1/N))",
    # Frequencies and rates.
    "sin(N*x)*cos(x)^2/sin(x)", "sin(N*x)*sin(x)", "cos(N*x)/(2 + cos(x))", "1/(sin(N*x) + sin(x))", "tan(N*x)*tan(x)",
    "Abs(sin(N*x))", "Abs(sin(x/N) + sin(x))", "sin(N*x)/x", "cos(N*x)/(x^2 + 1)", "cos(N*x)*exp(cos(x))",
    "sin(N*x^2)", "cos(N*acos(x))", "exp(N*atanh(x))", "exp(N*x)/(exp(x) + 1)", "1/(exp(N*x) + exp(x))",
    "exp(x/N)/(exp(x) + 1)", "sinh(x)/sinh(N*x)", "exp(-N*x^2)", "exp(N*log(x) + x)", "2^(N*x)/(2^x + 1)", "x^(N*x)",
    "floor(N*x)", "exp(-exp(N*x))", "sign(x - exp(N))", "1 + exp(-N)*Abs(x - 1)",
    # The orders and the arguments of special functions.
    "besselj(N, x)", "x*bessely(N, x)", "exp(-x)*besseli(N, x)", "besselk(N, x)", "besselk(1, N*x)",
    "x^N*besselj(0, x)", "besselj(N + 1/2, x)", "polylog(N, x)", "polylog(-N, x)", "x^N*polylog(2, x)",
    "polygamma(N, x)", "polygamma(1, x - N)", "zeta(N, x)", "zeta(-N, x)", "x*zeta(N)", "zeta(1/2 + I*N*x)",
    "uppergamma(N, x)", "lowergamma(N, x)", "expint(N, x)", "legendre(N, x)", "chebyshevt(N, x)", "chebyshevu(N, x)",
    "hermite(N, x)*exp(-x^2)", "laguerre(N, x)*exp(-x)", "hyper((N, 1), (2,), x)", "hyper((-N,), (1/2,), x)",
    "hyper((1,), (N,), N*x)", "appellf1(N, 1, 1, 2, x/2, x/3)", "elliptic_f(N*x, 1/2)", "elliptic_pi(-N, x, 1/2)",
    "x^N*erf(x)", "erf(N*x)", "Ei(N*x)", "fresnels(N*x)", "airyai(N*x)", "LambertW(x)^N",
    "exp(-x)*besselj(0, x)^N", "exp(-x)*sin(x)^N", "polygamma(N, x + 1)/x^2", "polygamma(1, x + N)", "zeta(2, x + N)",
    # Factorials.
    "x*factorial(N)", "x*binomial(2*N, N)", "binomial(x, N)", "binomial(N, x)", "gamma(x + N)/gamma(x)",
    "x*gamma(N + 1/2)", "gamma(N*x)", "beta(N, x)", "loggamma(x + N)", "gamma(x - N)", "gamma(x)^N",
]
# fmt: on


class Case(NamedTuple):
    call: str
    integrand: str
    limits: tuple[object, ...]


class Timing(NamedTuple):
    outcome: str
    wall: float
    cpu: float

    @property
    def has_failed(self) -> bool:
        return self.wall > ALLOWED or self.outcome.startswith("failed")


def cases(calls: Iterable[str], powers: Iterable[int], every: int = 1, match: str = "") -> Iterator[Case]:
    """Of each `every` sizes one is taken, and which one changes from shape to shape and from call to call."""
    for (row, shape), (layer, call), (column, power) in product(*map(enumerate, (SHAPES, calls, powers))):
        if match in shape and (row + 5 * layer + column) % every == 0:
            limits = LIMITS[(row + column // every) % len(LIMITS)] if call.endswith("limits") else ()
            yield Case(call, shape.replace("N", f"(10^{power})"), limits)


def outcome_of(case: Case, **options: object) -> str:
    """Returns the status, the verdict or the code of the refusal."""
    variable = ("x", *case.limits) if case.limits else "x"
    try:
        if case.call.startswith("integrate"):
            result = symint.integrate(case.integrand, variable, timeout=TIMEOUT, **options)
            return f"failed: {result.error}" if result.status == "error" else result.status
        claims = {
            "verify_right": (f"Derivative({case.integrand}, x)", case.integrand),
            "verify_wrong": (case.integrand, f"x*({case.integrand})"),
            "verify_limits": (case.integrand, "1"),
        }
        return symint.verify(*claims[case.call], variable, timeout=TIMEOUT).verdict
    except symint.InputError as error:
        return error.code
    except Exception as error:
        return f"failed: {error!r}"


def serve(connection: Connection) -> None:
    """Loads the models and SymPy, which the timeout does not count, and then times each case that it is sent."""
    resource.setrlimit(resource.RLIMIT_AS, (MAX_MEMORY, MAX_MEMORY))
    for models in ("paper", "general"):
        symint.integrate("x*sin(x)", using=["models"], models=models, strategy="all")
    for source in ("sympy", "policy"):
        symint.integrate("x*sin(x)", using=[source])
    connection.send(None)
    while True:
        case = connection.recv()
        wall, cpu = time.perf_counter(), time.process_time()
        connection.send(Timing(outcome_of(case), time.perf_counter() - wall, time.process_time() - cpu))


def timings(waiting: list[Case]) -> Iterator[tuple[Case, Timing]]:
    """A worker that dies or hangs is replaced."""
    while waiting:
        ours, theirs = multiprocessing.Pipe()
        (worker := multiprocessing.get_context("spawn").Process(target=serve, args=(theirs,), daemon=True)).start()
        theirs.close()
        ours.recv()
        try:
            while waiting:
                ours.send(case := waiting.pop(0))
                if not ours.poll(PATIENCE):
                    raise TimeoutError
                yield case, ours.recv()
        except (EOFError, TimeoutError) as error:
            yield case, Timing(f"failed: the worker {'died' if isinstance(error, EOFError) else 'hung'}", 0, 0)
        finally:
            worker.kill()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--calls", nargs="+", choices=CALLS, default=CALLS)
    parser.add_argument("--powers", nargs="+", type=int, default=range(3, 19), help="the sizes, as powers of ten")
    parser.add_argument("--every", type=int, default=1, help="take only one of so many sizes for each shape")
    parser.add_argument("--match", default="", help="take only the shapes that hold this text")
    by_call: dict[str, list[Timing]] = {}
    for case, timing in timings(list(cases(**vars(parser.parse_args())))):
        by_call.setdefault(case.call, []).append(timing)
        if timing.has_failed:
            print(*case, f"{timing.outcome}; {timing.wall:.2f} s wall, {timing.cpu:.2f} s CPU", flush=True)
    for call, results in by_call.items():
        _, walls, cpus = zip(*results, strict=True)
        failures = sum(each.has_failed for each in results)
        print(f"{call}: {failures} of {len(results)} failed; at worst {max(walls):.2f} s wall, {max(cpus):.2f} s CPU")
    sys.exit(any(each.has_failed for results in by_call.values() for each in results))


if __name__ == "__main__":
    main()
