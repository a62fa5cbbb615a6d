"""The SymPy process. It imports SymPy once and forks a solver, so that replacing a killed solver takes no time."""

import json
import os
import re
import select
import signal
import sys
from contextlib import suppress
from typing import Any

import sympy

from symint.syntax.parser import parse
from symint.syntax.sympy_bridge import to_sympy

MAX_MEMORY = 4 * 2**30
MAX_BRANCHES = 6


def integrate(request: dict[str, Any]) -> list[str]:
    """A `Piecewise` answer gives each branch as a candidate, the generic one first."""
    symbols = {name: sympy.Symbol(name, **{fact: True}) for name, fact in request["symbols"].items()}
    integrand = to_sympy(parse(request["integrand"], symbols), symbols)
    answer = sympy.integrate(integrand, symbols["x"], manual=request["manual"] or None)
    branches = [answer]
    if answer.has(sympy.Piecewise):
        folded = sympy.piecewise_fold(answer)
        pieces = folded.args if isinstance(folded, sympy.Piecewise) else [(folded, True)]
        branches = [*_joined(pieces), *(branch for branch, _ in pieces)]
    return [_spelled(branch) for branch in branches[:MAX_BRANCHES] if not branch.has(sympy.Integral)]


def _spelled(answer: Any) -> str:
    """The parser has no names like `_t`, which SymPy gives to the variable of a RootSum."""
    return re.sub(r"\b_[a-z]\b", "z", str(answer))


def _joined(pieces: Any) -> list[Any]:
    """Two pieces that meet where `u` changes sign, as one formula in `sign(u)`."""
    (first, condition), (second, _) = pieces[0], pieces[-1]
    if len(pieces) != 2 or not isinstance(condition, sympy.Gt | sympy.Ge | sympy.Lt | sympy.Le):
        return []
    return [(first + second) / 2 + sympy.factor((first - second) / 2 * sympy.sign(condition.gts - condition.lts))]


def serve() -> None:
    _send({"ready": os.getpid()})
    for line in sys.stdin:
        try:
            request = json.loads(line)
            if request["for"] != os.getpid():  # left unread by a solver that was killed
                continue
        except (ValueError, TypeError, KeyError):
            continue
        try:
            answers = integrate(request)
        except Exception:  # SymPy gives up by raising almost anything
            answers = []
        _send({"answers": answers})


def _send(message: dict[str, Any]) -> None:
    print(f"\n{json.dumps(message)}", flush=True)


def supervise() -> None:
    """Keeps one solver running until the caller hangs up, and never leaves one behind."""
    import resource

    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    while True:
        solver_alive, held_by_solver = os.pipe()
        if (solver := os.fork()) == 0:
            try:
                with suppress(ValueError, OSError):
                    resource.setrlimit(resource.RLIMIT_AS, (MAX_MEMORY, MAX_MEMORY))
                serve()
            finally:
                os._exit(0)
        try:
            os.close(held_by_solver)
            hang_ups = select.poll()
            for descriptor in (sys.stdin.fileno(), solver_alive):
                hang_ups.register(descriptor, select.POLLHUP)
            if sys.stdin.fileno() in dict(hang_ups.poll()):
                return
        finally:
            os.kill(solver, signal.SIGKILL)
            os.waitpid(solver, 0)
            os.close(solver_alive)


if __name__ == "__main__":
    # SymPy imports much of itself on first use. Doing that here keeps it off every solver's clock.
    integrate({"integrand": "x*sin(x) + 1/(x**2 + 1)", "symbols": {"x": "real"}, "manual": False})
    if hasattr(os, "fork"):
        supervise()
    else:
        serve()
