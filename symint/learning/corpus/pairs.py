"""Makes one verified pair. Nothing here depends on another pair, so any worker can run it."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from symint.budget import Budget, OutOfTimeError
from symint.core.algebra.normal_form import normal_form
from symint.core.expression import ZERO, Expression, nodes, substitute, symbol
from symint.core.expression.derivative import derivative
from symint.core.expression.limits import GIVES_UP, TooLargeError, UndefinedError
from symint.core.expression.real_roots import with_principal_roots, with_roots_like
from symint.core.syntax.names import choose_variable, standard_names
from symint.core.syntax.parser import parse, parse_whole
from symint.core.syntax.printing import to_text
from symint.errors import InputError
from symint.jobs.spreadsheets.problems import Entry
from symint.jobs.spreadsheets.references import reference_of, unread_answers
from symint.jobs.spreadsheets.table import Row
from symint.learning.corpus.fingerprint import fingerprint
from symint.learning.corpus.skeleton import skeleton
from symint.models.pointers import NamedParts, point_at
from symint.models.sketches import Sketch, sketch_answer, write_sketch
from symint.verification.verifier import accepts, proves

FOLDS = 10
VALIDATION_SHARE = 0.02  # of the skeletons of the `general` corpus
NUMERIC_SHARE = 0.1  # of its pairs may be verified in ball arithmetic, which takes twenty times as long as a proof
POINTED = "long"  # the kind of pair that is shown with pointers, and not as a sketch
PAIR_COLUMNS = ("integrand", "antiderivative")
SPLITS = ("train", "validation", "test")
_SPLIT_NAMES = {name: name for name in SPLITS} | {"training": "train", "testing": "test"}
_SPLIT_NAMES |= dict.fromkeys(("valid", "val", "dev"), "validation")


@dataclass(frozen=True)
class Pair:
    """An integrand with its antiderivative, in `x` and the parameters `n`, `n1`... Only training pairs have a fold."""

    integrand: str
    antiderivative: str
    fingerprint: str
    split: str
    fold: int | None
    # In the `general` corpus alone. A pair that a sketch cannot express has a kind, and lacks one sketch or both.
    kind: str | None = None
    skeleton: str | None = None
    question: str | None = None
    sketch: str | None = None


class Dropped(NamedTuple):
    reason: str
    detail: str = ""
    line: int | None = None  # of an imported row
    file: str | None = None  # of such a row, within a folder


@dataclass(frozen=True)
class PairMaker:
    seed: int
    test_share: float
    seconds: float  # for each pair

    def from_function(self, generator: Callable[[int], Expression], index: int) -> Pair | Dropped:
        def make() -> Pair | Dropped:
            function = generator(index)
            if "x" not in function.symbols:
                return Dropped("constant")
            return self._verified(normal_form(derivative(function, "x")), function, None)

        return self.attempt(make)

    def from_row(self, row: Entry) -> Pair | Dropped:
        outcome = self.attempt(lambda: self._imported(row))
        return outcome._replace(line=row.line, file=row.file) if isinstance(outcome, Dropped) else outcome

    def attempt(self, make: Callable[[], Pair | Dropped]) -> Pair | Dropped:
        try:
            with Budget(self.seconds):
                return make()
        except OutOfTimeError:
            return Dropped("too slow", f"it took over {self.seconds:g} s")
        except InputError as error:
            return Dropped("unreadable", str(error))
        except (TooLargeError, UndefinedError):
            return Dropped("without a normal form", "the integrand is too large, or undefined for positive x")
        except Exception as error:  # one pair must not end a job of millions
            return Dropped("failed", f"{type(error).__name__}: {error}")

    def sketched(self, integrand: Expression, antiderivative: Expression, kind: str) -> Pair | Dropped:
        identity = fingerprint(integrand)
        may_check_numerically = self._drawn(identity)[0] < NUMERIC_SHARE
        if not (accepts if may_check_numerically else proves)(integrand, antiderivative):
            return Dropped("unverified" if may_check_numerically else "unproved")
        sketches: list[str] = []
        with suppress(*GIVES_UP):
            sketches.append(write_sketch((sketch := Sketch(integrand)).question))
            sketches.append(write_sketch(sketch_answer(sketch, integrand, antiderivative)))
        return self._of_a_kind(integrand, antiderivative, identity, kind, sketches)

    def pointed(self, integrand: Expression, antiderivative: Expression) -> Pair | Dropped:
        """Makes a pair whose answer points at the integrand's parts.

        The integrand was made by differentiating, and a proof would cost ten times all the rest, so floats check it.
        """
        texts: list[str] = []
        with suppress(*GIVES_UP):
            named = NamedParts(integrand)
            slopes, wanted = named.values(derivative(antiderivative, "x")), named.values(integrand)
            if not (np.isfinite(wanted).all() and np.allclose(slopes, wanted, atol=0)):
                return Dropped("unverified")
            texts.append(write_sketch(named.question))
            texts.append(write_sketch(point_at(named, antiderivative)))
        if not texts:
            return Dropped("too long")
        return self._of_a_kind(integrand, antiderivative, fingerprint(integrand), POINTED, texts)

    def _of_a_kind(
        self, integrand: Expression, antiderivative: Expression, identity: str, kind: str, sketches: list[str]
    ) -> Pair:
        """Makes a pair whose skeleton decides its split, so no test differs from a training pair in numbers alone."""
        place, fold = self._drawn(blanked := skeleton(integrand))
        split = "test" if place < self.test_share else "validation" if place > 1 - VALIDATION_SHARE else "train"
        texts = to_text(integrand), to_text(antiderivative), identity
        return Pair(*texts, split, fold if split == "train" else None, kind, blanked, *sketches)

    def _drawn(self, identity: str) -> tuple[float, int]:
        """A place from 0 to 1, and a fold."""
        digest = hashlib.blake2b(f"{self.seed}:{identity}".encode(), digest_size=16).digest()
        return int.from_bytes(digest[:8]) / 2**64, int.from_bytes(digest[8:]) % FOLDS

    def _imported(self, entry: Entry) -> Pair | Dropped:
        row = Row(entry.line, entry.cells, entry.fault)
        split = row.text("split").casefold()
        if row.fault or (split and split not in _SPLIT_NAMES):
            return Dropped("unreadable", row.fault or f"the split must be one of {', '.join(SPLITS)}, not {split!r}")
        if entry.functions:
            return Dropped("with an unknown function", f"no model reads {entry.functions[0]}(...)")
        if not (given := reference_of(row).removeprefix("'")):
            causes = unread_answers(row)
            return Dropped("unreadable", causes[0]) if causes else Dropped("without an answer", "the row gives none")
        whole = parse_whole(entry.integrand, [entry.variable] if entry.variable else [])
        if whole.limits:
            return Dropped("with limits", "a pair holds an integral without limits")
        if entry.variable and whole.variable not in (None, entry.variable):
            return Dropped("unreadable", f"the integral is over {whole.variable}, and the row names {entry.variable}")
        name = entry.variable or whole.variable
        integrand, answer = whole.integrand, parse(given, [name] if name else [])
        variable = name or ("x" if "x" in answer.symbols else choose_variable(integrand.symbols or answer.symbols))
        # A symbol that only the antiderivative has is its constant of integration.
        renaming = dict.fromkeys(answer.symbols, ZERO) | {
            own: symbol(standard) for own, standard in standard_names(integrand.symbols, variable).items()
        }
        integrand, answer = substitute(integrand, renaming), substitute(answer, renaming)
        # A corpus is about positive x, where the real root of x is the principal one, which the models know.
        if all(node.arguments == (symbol("x"),) for node in nodes(integrand) if node.label == "sign"):
            integrand = with_principal_roots(integrand)
        normal_form(integrand)  # no model could train on a pair without one
        for form in dict.fromkeys((with_roots_like(answer, integrand), answer)):
            if isinstance(outcome := self._verified(integrand, form, _SPLIT_NAMES.get(split)), Pair):
                break
        return outcome

    def _verified(self, integrand: Expression, antiderivative: Expression, split: str | None) -> Pair | Dropped:
        if not accepts(integrand, antiderivative):
            return Dropped("unverified", "the verifier does not accept the antiderivative")
        place, fold = self._drawn(identity := fingerprint(integrand))
        split = split or ("test" if place < self.test_share else "train")
        return Pair(to_text(integrand), to_text(antiderivative), identity, split, fold if split == "train" else None)
