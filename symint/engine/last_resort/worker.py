"""The SymPy process. It imports SymPy once and forks solvers, so that each new one takes no time to start."""

import gc
import json
import os
import re
import signal
import socket
import sys
from contextlib import suppress
from typing import Any

import sympy

from symint.core.syntax.parser import parse
from symint.core.syntax.sympy_bridge import to_sympy

MAX_MEMORY = 4 * 2**30
MAX_BRANCHES = 6


def integrate(request: dict[str, Any]) -> list[str]:
    """Returns SymPy's answers as text. A `Piecewise` answer gives each branch as a candidate, the generic one first."""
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
    """Writes an answer as text that symint can read.

    The parser has no names like `_t`, which SymPy gives to the variable of a RootSum.
    """
    return re.sub(r"\b_[a-z]\b", "z", str(answer))


def _joined(pieces: Any) -> list[Any]:
    """Joins two pieces that meet where `u` changes sign into one formula in `sign(u)`."""
    (first, condition), (second, _) = pieces[0], pieces[-1]
    if len(pieces) != 2 or not isinstance(condition, sympy.Gt | sympy.Ge | sympy.Lt | sympy.Le):
        return []
    return [(first + second) / 2 + sympy.factor((first - second) / 2 * sympy.sign(condition.gts - condition.lts))]


def serve(requests: int, replies: int) -> None:
    """Answers on one descriptor until the other closes."""
    with os.fdopen(requests) as lines, os.fdopen(replies, "w") as output:
        print(os.getpid(), file=output, flush=True)
        for line in lines:
            try:
                answers = integrate(json.loads(line))
            except Exception:  # SymPy gives up by raising almost anything
                answers = []
            print(json.dumps(answers), file=output, flush=True)


def fork_solvers(niceness: int) -> None:
    """Forks a solver for each pair of descriptors that arrives. When the caller hangs up, it leaves none behind."""
    import resource

    os.nice(niceness)
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # the system then clears away those that have ended
    gc.freeze()  # or a solver's first collection would copy all the memory that it shares
    caller = socket.socket(fileno=sys.stdin.fileno())
    while descriptors := socket.recv_fds(caller, 1, 2)[1]:
        if os.fork() == 0:
            try:
                caller.close()
                with suppress(ValueError, OSError):
                    resource.setrlimit(resource.RLIMIT_AS, (MAX_MEMORY, MAX_MEMORY))
                serve(*descriptors)
            finally:
                os._exit(0)
        for descriptor in descriptors:
            os.close(descriptor)
    os.killpg(os.getpid(), signal.SIGKILL)


if __name__ == "__main__":
    # SymPy imports much of itself on first use. Doing that here keeps it off every solver's clock.
    integrate({"integrand": "x*sin(x) + 1/(x**2 + 1)", "symbols": {"x": "real"}, "manual": False})
    if sys.platform == "win32":
        serve(sys.stdin.fileno(), sys.stdout.fileno())
    else:
        fork_solvers(int(sys.argv[1]))
