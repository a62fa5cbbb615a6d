"""The SymPy process. It imports SymPy once and forks solvers, so that each new one takes no time to start."""

import json
import os
import re
import socket
from contextlib import suppress
from functools import partial
from typing import Any

import sympy

from symint.core.syntax.parser import parse
from symint.core.syntax.sympy_bridge import to_sympy
from symint.forking import serve_connections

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


def answers_to(request: dict[str, Any]) -> list[str]:
    try:
        return integrate(request)
    except MemoryError:
        raise
    except Exception:  # SymPy gives up by raising almost anything
        return []


def warm_up() -> None:
    """SymPy imports much of itself on first use. Doing that before the fork keeps it off every solver's clock."""
    integrate({"integrand": "x*sin(x) + 1/(x**2 + 1)", "symbols": {"x": "real"}, "manual": False})


def serve(connection: socket.socket) -> None:
    """Answers until the connection closes."""
    with suppress(ImportError, ValueError, OSError):
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (MAX_MEMORY, MAX_MEMORY))
    connection.sendall(f"{os.getpid()}\n".encode())
    for line in connection.makefile("rb"):
        connection.sendall(f"{json.dumps(answers_to(json.loads(line)))}\n".encode())


if __name__ == "__main__":
    warm_up()
    serve_connections(lambda connection: partial(serve, connection))
