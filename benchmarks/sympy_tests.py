"""The stand-ins of `symint.sympy` against the calls in SymPy's own tests, which are read from its installed package.

python -m benchmarks.sympy_tests CALLS [--files NAME ...] [--only NUMBER ...] [--timeout SECONDS]

The first run executes those tests, and keeps each call that SymPy solves in the file CALLS. Each call then goes to the
stand-in, and the two results are compared at random values of the symbols. Quadrature settles a disagreement about a
transform or a single definite integral. The exit status is 1 if the stand-in is ever wrong, or any call crashes.
"""

import argparse
import importlib
import inspect
import pickle
import signal
import sys
import warnings
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

import sympy
from sympy.integrals.transforms import IntegralTransform

import symint.sympy
from tests import sympy_referee

FILES = ("test_integrals", "test_meijerint", "test_laplace", "test_transforms")
FUNCTIONS = (
    "integrate",
    "laplace_transform",
    "inverse_laplace_transform",
    "fourier_transform",
    "inverse_fourier_transform",
    "mellin_transform",
)
TEST_SECONDS, JUDGING_SECONDS = 20, 6  # of CPU time


class Call(NamedTuple):
    file: str
    function: str
    arguments: tuple[Any, ...]
    options: dict[str, Any]
    result: Any

    def __str__(self) -> str:
        options = (f"{name}={value!r}" for name, value in self.options.items())
        return f"{self.function}({', '.join([*map(str, self.arguments), *options])})"


class _OutOfTime(BaseException):
    """This is no `Exception`, so that SymPy's own handlers let it through."""


@contextmanager
def _for_at_most(seconds: float) -> Iterator[None]:
    def stop(*_: object) -> None:
        raise _OutOfTime

    signal.signal(signal.SIGVTALRM, stop)
    with suppress(_OutOfTime):
        signal.setitimer(signal.ITIMER_VIRTUAL, seconds, 0.2)
        try:
            yield
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)


def recorded_calls(file: str) -> list[Call]:
    """Runs one file of SymPy's tests, and returns the distinct calls whose results hold no unevaluated integral."""
    calls: dict[str, Call] = {}

    def recording(name: str, function: Callable[..., Any]) -> Callable[..., Any]:
        def record(*arguments: Any, **options: Any) -> Any:
            call = Call(file, name, arguments, options, result := function(*arguments, **options))
            if not sympy.Tuple(result).has(sympy.Integral, IntegralTransform):
                with suppress(Exception):  # A test's own class cannot be stored.
                    calls.setdefault(sympy.srepr(call[:4]), pickle.loads(pickle.dumps(tuple(call))))
            return result

        return record

    module = importlib.import_module(f"sympy.integrals.tests.{file}")
    for name in filter(lambda name: hasattr(module, name), FUNCTIONS):
        setattr(module, name, recording(name, getattr(module, name)))
    for name, test in inspect.getmembers(module, inspect.isfunction):
        marks = {mark.name for mark in getattr(test, "pytestmark", ())}
        if name.startswith("test_") and not marks & {"xfail", "skip", "tooslow"}:
            with _for_at_most(TEST_SECONDS), suppress(Exception):
                test()
    return list(calls.values())


def outcome_of(call: Call, timeout: float) -> tuple[str, Any]:
    try:
        ours = getattr(symint.sympy, call.function)(*call.arguments, **call.options, timeout=timeout)
    except Exception as error:
        return "crash", repr(error)
    with _for_at_most(JUDGING_SECONDS), suppress(Exception):
        return sympy_referee.verdict(call.function, call.arguments, call.options, ours, call.result), ours
    return "unjudged", ours


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("calls", type=Path)
    parser.add_argument("--files", nargs="+", choices=FILES, default=FILES)
    parser.add_argument("--only", nargs="+", type=int, help="the numbers of some calls, as they are printed")
    parser.add_argument("--timeout", type=float, default=5)
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    if not options.calls.exists():
        options.calls.write_bytes(pickle.dumps([call for file in FILES for call in recorded_calls(file)]))
    counts: dict[str, Counter[str]] = {file: Counter() for file in options.files}
    for number, call in enumerate(map(Call._make, pickle.loads(options.calls.read_bytes()))):
        if call.file in counts and (not options.only or number in options.only):
            verdict, ours = outcome_of(call, options.timeout)
            counts[call.file][verdict] += 1
            if verdict != "agrees":
                print(
                    f"{number} {verdict}: {call}\n    SymPy: {call.result!s:.300}\n    ours:  {ours!s:.300}", flush=True
                )
    for file, count in {**counts, "all": sum(counts.values(), Counter())}.items():
        print(f"{file}: {count.total()} calls, {dict(count.most_common())}")
    sys.exit(any(count["wrong"] or count["crash"] for count in counts.values()))


if __name__ == "__main__":
    main()
