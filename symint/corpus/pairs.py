"""Makes one verified pair. Nothing here depends on another pair, so any worker can run it."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from symint.algebra.derivative import derivative
from symint.algebra.expression import ZERO, Expression, substitute, symbol
from symint.algebra.field import UndefinedError
from symint.algebra.names import choose_variable, standard_names
from symint.algebra.normal_form import normal_form
from symint.algebra.polynomials import TooLargeError
from symint.algebra.printing import to_text
from symint.budget import Budget, OutOfTimeError
from symint.corpus.fingerprint import fingerprint
from symint.corpus.prefix import parse_either
from symint.errors import InputError
from symint.tables.table import Row
from symint.verification.verifier import accepts

FOLDS = 10
PAIR_COLUMNS = ("integrand", "antiderivative")
SPLITS = ("train", "validation", "test")
_SPLIT_NAMES = {name: name for name in SPLITS} | {"training": "train", "testing": "test"}
_SPLIT_NAMES |= dict.fromkeys(("valid", "val", "dev"), "validation")


@dataclass(frozen=True)
class Pair:
    """In `x`, with parameters `n`, `n1`... Only training pairs have a fold."""

    integrand: str
    antiderivative: str
    fingerprint: str
    split: str
    fold: int | None


class Dropped(NamedTuple):
    reason: str
    detail: str = ""
    line: int | None = None  # of an imported row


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

        return self._attempt(make)

    def from_row(self, row: Row) -> Pair | Dropped:
        outcome = self._attempt(lambda: self._imported(row))
        return outcome._replace(line=row.line) if isinstance(outcome, Dropped) else outcome

    def _attempt(self, make: Callable[[], Pair | Dropped]) -> Pair | Dropped:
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

    def _imported(self, row: Row) -> Pair | Dropped:
        split = row.text("split").casefold()
        if row.fault or (split and split not in _SPLIT_NAMES):
            return Dropped("unreadable", row.fault or f"the split must be one of {', '.join(SPLITS)}, not {split!r}")
        declared = [name] if (name := row.text("variable")) else []
        integrand, answer = (parse_either(row.text(column), declared) for column in PAIR_COLUMNS)
        variable = name or ("x" if "x" in answer.symbols else choose_variable(integrand.symbols or answer.symbols))
        # A symbol that only the antiderivative has is its constant of integration.
        renaming = dict.fromkeys(answer.symbols, ZERO) | {
            own: symbol(standard) for own, standard in standard_names(integrand.symbols, variable).items()
        }
        integrand = substitute(integrand, renaming)
        normal_form(integrand)  # no model could train on a pair without one
        return self._verified(integrand, substitute(answer, renaming), _SPLIT_NAMES.get(split))

    def _verified(self, integrand: Expression, antiderivative: Expression, split: str | None) -> Pair | Dropped:
        if not accepts(integrand, antiderivative):
            return Dropped("unverified", "the verifier does not accept the antiderivative")
        identity = fingerprint(integrand)
        digest = hashlib.blake2b(f"{self.seed}:{identity}".encode(), digest_size=16).digest()
        split = split or ("test" if int.from_bytes(digest[:8]) < self.test_share * 2**64 else "train")
        fold = int.from_bytes(digest[8:]) % FOLDS if split == "train" else None
        return Pair(to_text(integrand), to_text(antiderivative), identity, split, fold)
