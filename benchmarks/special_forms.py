"""Random integrands without parameters that need special functions: how many answers hold `I`, are not real, or jump.

python -m benchmarks.special_forms [--seed NUMBER] [--rows COUNT] [--kinds KIND ...] [--output FILE] [--show]

The kinds take turns. `--output` gets one line of JSON for each integrand. Those that it already holds are not run
again, so a run can be resumed. The `sympy` source is left out.
"""

import argparse
import re
import time
from collections import Counter
from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import cycle
from pathlib import Path
from random import Random

import symint
from benchmarks.forms import WARNINGS
from benchmarks.records import Record, Records
from benchmarks.rows import OWN_SOURCES

FAULTS = ("holds I", *WARNINGS)


def _filled(random: Random, *patterns: str) -> str:
    """Returns one pattern with numbers for its letters: A < B and C are positive, K is below 1, and S is not zero."""
    low, high = sorted(random.sample(range(1, 8), 2))
    values = {"A": low, "B": high, "C": random.randint(1, 5), "K": f"({Fraction(low, high)})"}
    values["S"] = f"({random.choice([-1, 1]) * random.randint(1, 5)})"
    return re.sub(r"\b[ABCKS]\b", lambda letter: str(values[letter[0]]), random.choice(patterns))


def arc_length(random: Random) -> str:
    """Returns the element of length of an ellipse, a hyperbola, a cubic, a wave, a lemniscate or a trochoid."""
    return _filled(
        random,
        *("sqrt(A^2*sin(x)^2 + B^2*cos(x)^2)", "sqrt((1 - K*x^2)/(1 - x^2))", "sqrt(1 + C*x^2/(B^2 - x^2))"),
        *("sqrt(A^2*sinh(x)^2 + B^2*cosh(x)^2)", "sqrt(1 + C*x^2/(x^2 + B))", "sqrt(1 + C*x^2/(x^2 - B))"),
        *("sqrt(1 + C^2/x^4)", "sqrt(1 + 9*C^2*x^4)", "sqrt(1 + (3*x^2 + S)^2)", "sqrt(1 + C*x^3)"),
        *("sqrt(1 + A^2*cos(C*x)^2)", "sqrt(1 + B^2*sin(C*x)^2)", "sqrt(1 + C^2*cosh(x)^2)"),
        *("C/sqrt(cos(2*x))", "C^2/sqrt(C^4 - x^4)", "sqrt(A^2 + B^2 - 2*A*B*cos(x))"),
    )


def pendulum(random: Random) -> str:
    """Returns the element of time of a pendulum that swings or turns, or of an anharmonic spring."""
    return _filled(
        random,
        *("1/sqrt(cos(x) - K)", "1/sqrt(cos(x) + K)", "1/sqrt(B + A*cos(x))", "1/sqrt(A + B*sin(x))"),
        *("1/sqrt(1 - K*sin(x)^2)", "1/sqrt(K - sin(x/2)^2)", "cos(x)/sqrt(B - A*cos(x))", "sqrt(sin(C*x))"),
        *("1/sqrt(C - A*x^2 - B*x^4)", "1/sqrt(C + B*x^2 - A*x^4)", "1/sqrt(B*cosh(x) + S)"),
    )


def _root_of_a_polynomial(random: Random, degree: int) -> str:
    pairs = random.randint(0, degree // 2)
    lines = [f"(x - ({root}))" for root in random.sample(range(-5, 6), degree - 2 * pairs)]
    quadratics = [f"((x - ({random.randint(-3, 3)}))^2 + {each})" for each in random.sample(range(1, 10), pairs)]
    radicand = "*".join([random.choice(["1", "2", "-1"] if lines else ["1", "2"]), *lines, *quadratics])
    return random.choice(["1/sqrt({})", "1/sqrt({})", "x/sqrt({})", "sqrt({})"]).format(radicand)


def cubic(random: Random) -> str:
    return _root_of_a_polynomial(random, 3)


def quartic(random: Random) -> str:
    return _root_of_a_polynomial(random, 4)


def binomial(random: Random) -> str:
    """Returns x^m*(a + b*x^n)^p, outside Chebyshev's elementary cases."""
    while True:
        m, n = random.randint(-2, 3), random.randint(2, 6)
        p = random.choice([-1, 1]) * random.choice([Fraction(1, 2), Fraction(3, 2), Fraction(1, 3), Fraction(1, 4)])
        if all(each.denominator > 1 for each in (Fraction(m + 1, n), Fraction(m + 1, n) + p)):
            return _filled(random, *(f"x^({m})*({base})^({p})" for base in (f"C + S*x^{n}", f"A*x^{n} - B")))


def dilogarithm(random: Random) -> str:
    return _filled(
        random,
        *("log(1 + S*x)/x", "log(x)/(x + S)", "log(x + A)/(x + B)", "log(C + x^2)/x", "log(x)/(x^2 - C^2)"),
        *("x/(exp(C*x) - 1)", "x/(exp(x) + C)", "log(1 + exp(S*x))", "x^2/(exp(x) + 1)", "x*tanh(C*x)"),
    )


def exponential_integral(random: Random) -> str:
    return _filled(random, "exp(S*x)/x", "exp(C*x)/(x + S)", "exp(S*x)/x^2", "x^C/log(x)", "exp(S*x)*log(x)")


def sine_integral(random: Random) -> str:
    return _filled(random, "sin(C*x)/x", "cos(C*x)/(x + S)", "sin(C*x)^2/x^2", "sinh(C*x)/x", "cos(C*x)*log(x)")


def error_function(random: Random) -> str:
    return _filled(random, "exp(-C*x^2 + S*x)", "x^2*exp(S*x^2)", "sqrt(x)*exp(S*x)", "sin(C*x^2)", "cos(C*x)/sqrt(x)")


KINDS: dict[str, Callable[[Random], str]] = {
    kind.__name__: kind
    for kind in (
        *(arc_length, pendulum, cubic, quartic, binomial),
        *(dilogarithm, exponential_integral, sine_integral, error_function),
    )
}


def problems(seed: int, count: int) -> Iterator[tuple[str, str]]:
    """Yields so many kinds and integrands. A kind that draws an integrand again loses its turn."""
    random, seen = Random(seed), set[str]()
    for name, kind in cycle(KINDS.items()):
        if len(seen) == count:
            return
        if (integrand := kind(random)) not in seen:
            seen.add(integrand)
            yield name, integrand


def measure(kind: str, integrand: str) -> Record:
    started = time.perf_counter()
    answer = (result := symint.integrate(integrand, "x", using=OWN_SOURCES)).antiderivative
    faults = [each["code"] for each in result.warnings if each["code"] in WARNINGS]
    faults += ["holds I"] if answer and re.search(r"\bI\b", answer) else []
    return {"kind": kind, "answer": answer, "faults": faults, "seconds": round(time.perf_counter() - started, 5)}


def summarise(name: str, records: list[Record]) -> None:
    counts = Counter(fault for each in records for fault in each["faults"])
    solved, poor = (sum(bool(each[field]) for each in records) for field in ("answer", "faults"))
    faults = ", ".join(f"{fault} {counts[fault]}" for fault in FAULTS)
    print(f"{name}: solved {solved} of {len(records)}; {faults}; any of those {poor} ({poor / len(records):.1%})")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--rows", type=int, default=300)
    parser.add_argument("--kinds", nargs="+", choices=KINDS, default=list(KINDS), help="run only the rows of these")
    parser.add_argument("--output", type=Path)
    parser.add_argument("--show", action="store_true", help="list each integrand that is unsolved or has a fault")
    options = parser.parse_args()
    chosen = {integrand: kind for kind, integrand in problems(options.seed, options.rows) if kind in options.kinds}
    symint.integrate("x^x", using=OWN_SOURCES, timeout=1)  # This loads the models.
    records = Records(options.output)
    for integrand, kind in chosen.items():
        if integrand not in records:
            records.add(integrand, measure(kind, integrand))
        if options.show and (records[integrand]["faults"] or not records[integrand]["answer"]):
            print(integrand, "|", ", ".join(records[integrand]["faults"]) or "unsolved")
    measured = [records[integrand] for integrand in chosen]
    for kind in dict.fromkeys(chosen.values()):
        summarise(kind, [each for each in measured if each["kind"] == kind])
    summarise("all", measured)


if __name__ == "__main__":
    main()
