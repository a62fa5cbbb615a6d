"""A model as its users see it: integrands in, candidate antiderivatives out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Self

from symint.algebra.expression import Expression
from symint.algebra.normal_form import NORMAL_FORM_VERSION, normal_form
from symint.errors import InputError
from symint.neural.search import Backend, Decoding, beam_search, greedy_search
from symint.neural.tokens import MalformedError, Unit, from_units, to_units
from symint.neural.variants import Variant, find_variant
from symint.neural.vocabulary import Indices, Vocabulary, pad

HYPOTHESES_PER_BATCH = 128
SLACK = 2  # a model reads and writes up to this many times the length that it was trained on


@dataclass(frozen=True)
class Codec:
    """How one model reads and writes expressions."""

    TASK: ClassVar[str] = "integration"

    variant: Variant
    vocabulary: Vocabulary
    longest_source: int
    longest_target: int
    normalised: bool = True  # whether it reads the normal form, and not the integrand as it was written
    links: frozenset[str] | None = None  # those of its training integrands, if they were recorded

    @property
    def name(self) -> str:
        return self.variant.name

    @classmethod
    def restore(cls, document: Mapping[str, Any]) -> Self:
        if (trained_on := document["normal_form"]) not in (None, NORMAL_FORM_VERSION):
            message = f"it was trained on normal form {trained_on}, and this symint has {NORMAL_FORM_VERSION}"
            raise InputError("newer_format", f"{message}: upgrade symint")
        lengths = int(document["longest_source"]), int(document["longest_target"])
        links = frozenset(map(str, document["links"])) if document.get("links") else None
        vocabulary = Vocabulary(document["vocabulary"])
        return cls(find_variant(document["name"]), vocabulary, *lengths, trained_on is not None, links)

    def describe(self) -> dict[str, Any]:
        return {
            "normal_form": NORMAL_FORM_VERSION if self.normalised else None,
            "longest_source": self.longest_source,
            "longest_target": self.longest_target,
            "vocabulary": self.vocabulary.tokens,
            "links": self.links and sorted(self.links),
        }

    def view(self, integrand: Expression) -> Expression:
        """The spelling that the model was trained on."""
        return normal_form(integrand) if self.normalised else integrand

    def read(self, integrand: Expression) -> Indices | None:
        """None if the integrand is too long for the model, or outside its vocabulary."""
        if integrand.size > SLACK * self.longest_source:
            return None
        units = source_units(self.variant, integrand)
        try:
            return self.vocabulary.encode(units) if len(units) <= SLACK * self.longest_source else None
        except KeyError:
            return None

    def write(self, decoding: Decoding) -> Expression | None:
        """None if the decoding is malformed."""
        try:
            return from_units(self.vocabulary.decode(decoding))
        except MalformedError:
            return None


def source_units(variant: Variant, integrand: Expression) -> list[Unit]:
    return to_units(integrand, variant.slots, reverse=variant.order == "irpp")


def propose(
    codec: Codec, backend: Backend, integrands: Sequence[Expression], beam: int
) -> list[list[Expression | None]]:
    """For each integrand in normal form, up to `beam` candidates, likeliest first. None is a malformed one."""
    sources = {row: source for row, integrand in enumerate(integrands) if (source := codec.read(integrand)) is not None}
    by_length = sorted(sources, key=lambda row: len(sources[row]))
    size, max_length = max(1, HYPOTHESES_PER_BATCH // beam), SLACK * codec.longest_target
    candidates: list[list[Expression | None]] = [[] for _ in integrands]
    for first in range(0, len(by_length), size):
        rows = by_length[first : first + size]
        batch = pad([sources[row] for row in rows])
        if beam == 1:
            beams = [[decoding] for decoding in greedy_search(backend, batch, max_length)]
        else:
            beams = beam_search(backend, batch, max_length, beam)
        for row, decodings in zip(rows, beams, strict=True):
            candidates[row] = [codec.write(decoding) for decoding in decodings]
    return candidates
