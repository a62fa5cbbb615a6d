"""Turns functions into verified, distinct (integrand, antiderivative) pairs, each with its split."""

import hashlib
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from symint.algebra.derivative import derivative
from symint.algebra.expression import Expression
from symint.algebra.normal_form import normal_form
from symint.algebra.printing import to_text
from symint.corpus.fingerprint import fingerprint
from symint.verification.verifier import accepts

FOLDS = 10


@dataclass(frozen=True)
class Pair:
    """A training pair validates in the run that holds out its `fold`. A test pair has none."""

    integrand: str
    antiderivative: str
    fingerprint: str
    split: Literal["train", "test"]
    fold: int | None


def make_pairs(
    functions: Iterable[Expression], *, seed: int, test_share: float, excluded: Collection[str], dropped: Counter[str]
) -> Iterator[Pair]:
    """Differentiates each function. `excluded` holds fingerprints; `dropped` counts what is left out, by reason."""
    seen = set()
    for function in functions:
        integrand = normal_form(derivative(function, "x"))
        identity = fingerprint(integrand)
        if identity in excluded:
            dropped["excluded"] += 1
        elif identity in seen:
            dropped["duplicate"] += 1
        elif not accepts(integrand, function):
            dropped["unverified"] += 1
        else:
            seen.add(identity)
            fold = assign_fold(identity, seed, test_share)
            yield Pair(to_text(integrand), to_text(function), identity, "test" if fold is None else "train", fold)


def assign_fold(identity: str, seed: int, test_share: float) -> int | None:
    """A pair's fold, or None for the test split. It depends on no other pair, so any worker gives the same answer."""
    digest = hashlib.blake2b(f"{seed}:{identity}".encode(), digest_size=16).digest()
    return None if int.from_bytes(digest[:8]) < test_share * 2**64 else int.from_bytes(digest[8:]) % FOLDS
