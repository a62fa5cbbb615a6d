"""Compares the simplifier's best-first search with equality saturation, on the same rewrites and the same measure.

python -m benchmarks.simplifiers FOLDER --values FILE --answers FILE [--count N]

The files are outputs of `benchmarks.definite` and `benchmarks.forms` for the development rows. Equality saturation
needs the `egglog` package, which symint does not depend on, and is tried in two ways:

- `e-matching`: egglog finds the left sides of the identities itself, by the laws of a commutative ring.
- `own matches`: egglog is given every step that the search may take, those of algebra too, and only joins them.

In both, the oracle decides each guard, and an extracted form counts only if it has no new pole.
"""

import argparse
import json
import re
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction
from importlib.util import find_spec
from pathlib import Path
from statistics import geometric_mean, median
from typing import Any

from benchmarks.rows import read_rows
from symint.core.expression import (
    Call,
    Expression,
    Number,
    Power,
    Product,
    Sum,
    add,
    call,
    fold,
    multiply,
    nodes,
    number,
    symbol,
)
from symint.core.expression.collecting import collect
from symint.core.expression.sharing import forget, sharing
from symint.core.syntax.vocabulary import Vocabulary
from symint.errors import InputError
from symint.presenting.simplify.measure import SURCHARGES, class_of, cost
from symint.presenting.simplify.search import derivation
from symint.reasoning.assumptions.relations import Relation
from symint.reasoning.calculus.cases import FAILS
from symint.reasoning.identities.rows import Identity, filled
from symint.reasoning.rewriting.poles import is_defined_wherever
from symint.reasoning.rewriting.region import Region
from symint.reasoning.rewriting.rewrites import IDENTITIES, Step, open_nodes, right_side, rules_for, steps_by
from symint.verification.problem import read_problem
from symint.verification.values.respelling import region_of
from tests import referee

ROUNDS = 5
MAX_NODES = 1_000  # of the e-graph, past which no further round is run
MAX_INSTANCES = 12  # of one identity in one round
MAX_OPENED = 3  # forms whose steps are added in one round
MAX_SIZE = 150  # nodes of an expression that is compared

_TERMS = "(datatype T (Q BigRat :cost 1) (Leaf i64 :cost 0) (Add T T) (Mul T T) (Pow T T)) (sort Instance)"
_RING = """
(rewrite (Add a b) (Add b a)) (rewrite (Mul a b) (Mul b a))
(birewrite (Add (Add a b) c) (Add a (Add b c))) (birewrite (Mul (Mul a b) c) (Mul a (Mul b c)))
(birewrite (Mul a (Add b c)) (Add (Mul a b) (Mul a c)))
(rewrite (Add (Q p) (Q q)) (Q (+ p q))) (rewrite (Mul (Q p) (Q q)) (Q (* p q)))
(rewrite (Add a #0) a) (rewrite (Mul a #1) a) (rewrite (Pow a #1) a) (rewrite (Pow a #0) #1)
(rewrite (Add a (Mul #-1 a)) #0) (rewrite (Mul a (Pow a #-1)) #1) (rewrite (Mul a a) (Pow a #2))
(rewrite (Mul (Pow a p) (Pow a q)) (Pow a (Add p q)))
"""


def _rational(value: Fraction | int) -> str:
    return f'(Q (bigrat (from-string "{value.numerator}") (from-string "{value.denominator}")))'


class Graph:
    """One e-graph of egglog, with the translation of terms to and from it."""

    def __init__(self) -> None:
        from egglog.bindings import EGraph

        self._graph = EGraph()
        self._leaves: list[Expression] = []
        self._functions: set[str] = set()
        self._numbers: dict[Expression, str] = {}
        self.run(_TERMS)

    def run(self, program: str) -> Any:
        return self._graph.run_program(*self._graph.parse_program(program))

    def written(self, expression: Expression, is_pattern: bool = False) -> str:
        def visit(node: Expression, parts: list[str]) -> str:
            if isinstance(node, Number):
                if node not in self._numbers:  # egglog is slow to infer the types in a term with many literals
                    self._numbers[node] = f"$q{len(self._numbers)}"
                    self.run(f"(let {self._numbers[node]} {_rational(node.label)})")
                return self._numbers[node]
            if isinstance(node, Sum | Product):
                return (
                    "".join(f"({'Add' if isinstance(node, Sum) else 'Mul'} {each} " for each in parts[:-1])
                    + parts[-1]
                    + ")" * (len(parts) - 1)
                )
            if isinstance(node, Power):
                return f"(Pow {' '.join(parts)})"
            if isinstance(node, Call):
                if (name := f"f{len(parts)}_{node.label}") not in self._functions:
                    self._functions.add(name)
                    self.run(f"(constructor {name} ({'T ' * len(parts)}) T :cost {1 + SURCHARGES[class_of(node)]})")
                return f"({name} {' '.join(parts)})"
            if is_pattern and node.symbols:
                return f"v_{node.label}"
            self._leaves += [node] * (node not in self._leaves)
            return f"(Leaf {self._leaves.index(node)})"

        return fold(expression, visit)

    def read(self, text: str) -> list[Any]:
        """Returns the arguments of the outermost call in egglog's text."""
        stack: list[list[Any]] = [[]]
        for token in re.findall(r'[()]|[^\s()"]+', text):
            if token == "(":
                stack.append([])
            elif token == ")" and len(stack) > 2:
                done = stack.pop()
                stack[-1].append(self._built(*done))
            elif token != ")":
                stack[-1].append(token)
        return stack[1][1:]

    def _built(self, name: str, *parts: Any) -> Any:
        builders: dict[str, Callable[..., Any]] = {
            "from-string": int,
            "bigrat": Fraction,
            "Q": number,
            "Leaf": lambda index: self._leaves[int(index)],
            "Add": add,
            "Mul": multiply,
            "Pow": pow,
        }
        return builders[name](*parts) if name in builders else call(name.partition("_")[2], *parts)

    def extracted(self, term: str) -> Expression:
        (found,) = self.run(f"(extract {term})")
        return collect(self.read(f"(best {found.termdag.to_string(found.term)})")[0])

    @property
    def size(self) -> int:
        return sum(int(self.run(f"(print-size {name})")[0].size) for name in ("Add", "Mul"))


def by_search(start: Expression, region: Region) -> Iterator[Expression]:
    for step in derivation(start, region):
        yield (start := step.applied_to(start))


def by_e_matching(start: Expression, region: Region) -> Iterator[Expression]:
    graph, rows, seen = Graph(), dict[int, Identity](), set[str]()
    graph.run(re.sub(r"#(-?\d)", lambda found: _rational(int(found[1])), _RING))
    graph.run(term := graph.written(start))
    names = {node.label for node in nodes(start) if isinstance(node, Call)}
    for _ in range(ROUNDS):
        # Compiling a rule takes time, so only those are added whose functions have been met.
        for index, row in enumerate(IDENTITIES):
            if index not in rows and {node.label for node in nodes(row.pattern) if isinstance(node, Call)} <= names:
                rows[index], variables = row, [f"v_{name}" for name in sorted(row.pattern.symbols)]
                left = graph.written(row.pattern, is_pattern=True)
                graph.run(f"(constructor row{index} ({'T ' * len(variables)}) Instance)")
                graph.run(f"(rule ((= found {left})) ((row{index} {' '.join(variables)})))")
        graph.run("(run 1)")
        for index, row in rows.items():
            (table,) = graph.run(f"(print-function row{index} {MAX_INSTANCES})")
            for text in sorted({table.termdag.to_string(each) for each, _ in table.terms} - seen):
                seen.add(text)
                with suppress(*FAILS):
                    given = dict(zip(map(symbol, sorted(row.pattern.symbols)), graph.read(text), strict=True))
                    values: dict[Expression, Expression] = {name: collect(each) for name, each in given.items()}
                    if all(region.holds(filled(subject, values), word) for subject, word in row.clauses):
                        right = right_side(row, values, region)
                        names |= {node.label for node in nodes(right) if isinstance(node, Call)}
                        graph.run(f"(union {graph.written(filled(row.pattern, given))} {graph.written(right)})")
        with suppress(*FAILS):
            yield graph.extracted(term)
        if graph.size > MAX_NODES:
            return


def by_own_matches(start: Expression, region: Region) -> Iterator[Expression]:
    graph, known, opened, waiting = Graph(), dict[Expression, list[Step]](), set[Expression](), {start}
    graph.run(term := graph.written(start))
    for _ in range(ROUNDS):
        for form in sorted(waiting - opened, key=lambda each: (cost(each, region), each.digest))[:MAX_OPENED]:
            opened.add(form)
            for node in (each for each in open_nodes(form) if each not in known):
                found = (step for rule in rules_for(node) for step in steps_by(rule, node, region))
                known[node] = [step for step in found if step.image.size <= 2 * start.size and step.is_valid_in(region)]
                for step in known[node]:
                    graph.run(f"(union {graph.written(node)} {graph.written(step.image)})")
            # The e-graph knows no laws here, so it must be told what each step makes of the whole form.
            with suppress(*FAILS):
                waiting.update(step.applied_to(form) for node in open_nodes(form) for step in known[node])
            graph.run(f"(union {term} {graph.written(form)})")
        with suppress(*FAILS):
            waiting.add(best := graph.extracted(term))
            yield best


METHODS = {"best-first search": by_search, "e-matching": by_e_matching, "own matches": by_own_matches}


def subjects(folder: Path, values: Path, answers: Path) -> dict[str, list[tuple[Expression, tuple[Relation, ...]]]]:
    """Returns the values and the antiderivatives that are to be simplified, each with what is known of its symbols."""
    rows = {row["id"]: row for name in ("applied.csv", "dlmf.csv") for row in read_rows(folder / name, "development")}
    found: dict[str, list[tuple[Expression, tuple[Relation, ...]]]] = {"values": [], "answers": []}
    for kind, file, key in (("values", values, "value"), ("answers", answers, "answer")):
        for record in map(json.loads, file.read_text().splitlines()):
            assumed = referee.assumptions_of(rows[record["id"]]) if record["id"] in rows else []
            with suppress(InputError):
                known = (*assumed, *(record.get("conditions") or ()))
                problem = read_problem(record.get(key) or "0", ("unused", "0", "1"), known, Vocabulary())
                is_whole = all(
                    node.label not in ("Piecewise", "") or isinstance(node, Sum | Product | Power)
                    for node in nodes(problem.integrand)
                )
                if is_whole and 10 < problem.integrand.size <= MAX_SIZE:
                    found[kind].append((problem.integrand, problem.assumptions))
    return found


def measured(
    method: Callable[..., Iterator[Expression]], subject: Expression, known: tuple[Relation, ...]
) -> tuple[float, float]:
    """Returns the share of the cost that is left, and the seconds of CPU. No method gains from another's caches."""
    forget()
    started = time.process_time()
    with sharing():
        region = region_of(known)
        start = region.entered(subject)
        forms = sorted([start, *method(start, region)], key=lambda form: cost(form, region))
        best = next(form for form in forms if is_defined_wherever(form, start, region))
        return cost(best, region) / cost(start, region), time.process_time() - started


def import_seconds(module: str, after: str) -> float:
    code = f"import time, {after}; t = time.process_time(); import {module}; print(time.process_time() - t)"
    return float(subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--values", type=Path, required=True)
    parser.add_argument("--answers", type=Path, required=True)
    parser.add_argument("--count", type=int, default=40, help="how many of each kind, evenly spaced")
    options = parser.parse_args()
    methods = METHODS if find_spec("egglog") else {"best-first search": by_search}
    for kind, found in subjects(options.folder, options.values, options.answers).items():
        chosen = found[:: max(1, len(found) // options.count)][: options.count]
        results = {name: [measured(method, *each) for each in chosen] for name, method in methods.items()}
        for name, own in results.items():
            shares, seconds = zip(*own, strict=True)
            gaps = [mine - other for mine, (other, _) in zip(shares, results["best-first search"], strict=True)]
            print(
                f"{len(chosen)} {kind}, {name}: cost left {geometric_mean(shares):.3f}, "
                f"{sum(gap < -0.01 for gap in gaps)} better and {sum(gap > 0.01 for gap in gaps)} worse, "
                f"median {1000 * median(seconds):.0f} ms, slowest {max(seconds):.2f} s",
                flush=True,
            )
    if len(methods) > 1:
        print(f"importing egglog: {import_seconds('egglog.bindings', 'symint.engine.api'):.2f} s")
    rewriter = import_seconds("symint.presenting.simplify.search", "symint.verification.values.iterated")
    print(f"importing the simplifier: {rewriter:.2f} s")


if __name__ == "__main__":
    main()
