"""A model as its users see it: integrands in, candidate antiderivatives out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Self

from symint.core.algebra.normal_form import NORMAL_FORM_VERSION
from symint.core.expression import Expression
from symint.errors import InputError
from symint.models.pointers import POINTER_VERSION
from symint.models.search import Backend, Decoding, WellFormed, beam_search, greedy_search
from symint.models.sketches import SKETCH_VERSION
from symint.models.tokens import MalformedError, Unit, arity_of, from_units, to_units
from symint.models.variants import Variant, find_variant
from symint.models.views import View
from symint.models.vocabulary import Indices, Vocabulary, pad

HYPOTHESES_PER_BATCH = 128
SLACK = 2  # a model reads and writes up to this many times the length that it was trained on
_VERSIONED_VIEWS: tuple[tuple[View, str, int], ...] = (
    ("normal form", "normal_form", NORMAL_FORM_VERSION),
    ("sketch", "sketch", SKETCH_VERSION),
)


@dataclass(frozen=True)
class Codec:
    """How one model reads and writes expressions."""

    TASK: ClassVar[str] = "integration"
    GRAPHS: ClassVar[tuple[str, ...]] = ("encoder.onnx", "decoder.onnx")

    variant: Variant
    vocabulary: Vocabulary
    longest_source: int
    longest_target: int
    view: View = "normal form"
    links: frozenset[str] | None = None  # those of its training integrands, if they were recorded
    points: bool = False  # whether it also knows the view `pointers`

    @property
    def name(self) -> str:
        return self.variant.name

    @classmethod
    def restore(cls, document: Mapping[str, Any]) -> Self:
        view: View = "written"
        for name, key, current in _VERSIONED_VIEWS:
            if (trained_on := document.get(key)) not in (None, current):
                message = f"it was trained on {name} {trained_on}, and this symint has {current}"
                raise InputError("newer_format", f"{message}: upgrade symint")
            view = view if trained_on is None else name
        if (pointers := document.get("pointers")) not in (None, POINTER_VERSION):
            message = f"it was trained on pointers {pointers}, and this symint has {POINTER_VERSION}"
            raise InputError("newer_format", f"{message}: upgrade symint")
        lengths = int(document["longest_source"]), int(document["longest_target"])
        links = frozenset(map(str, document["links"])) if document.get("links") else None
        vocabulary = Vocabulary(document["vocabulary"])
        return cls(find_variant(document["name"]), vocabulary, *lengths, view, links, pointers is not None)

    def describe(self) -> dict[str, Any]:
        return {
            **{key: current if name == self.view else None for name, key, current in _VERSIONED_VIEWS},
            "pointers": POINTER_VERSION if self.points else None,
            "longest_source": self.longest_source,
            "longest_target": self.longest_target,
            "vocabulary": self.vocabulary.tokens,
            "links": self.links and sorted(self.links),
        }

    def read(self, integrand: Expression) -> Indices | None:
        """Encodes an integrand. Returns None if it is too long for the model, or outside its vocabulary."""
        if integrand.size > SLACK * self.longest_source:
            return None
        units = source_units(self.variant, integrand)
        try:
            return self.vocabulary.encode(units) if len(units) <= SLACK * self.longest_source else None
        except KeyError:
            return None

    def write(self, decoding: Decoding) -> Expression | None:
        """Returns the expression that a decoding spells, or None if it is malformed."""
        try:
            units = self.vocabulary.decode(decoding)
            # A subtree's slots for its children only repeat what later units say. A sketch is not refused over them.
            return from_units([unit[:1] for unit in units] if self.view == "sketch" else units)
        except MalformedError:
            return None


def source_units(variant: Variant, integrand: Expression) -> list[Unit]:
    return to_units(integrand, variant.slots, reverse=variant.order == "irpp")


def propose(
    codec: Codec, backend: Backend, integrands: Sequence[Expression], beam: int
) -> list[list[Expression | None]]:
    """For each integrand, in the model's view, up to `beam` candidates, likeliest first. None is a malformed one."""
    sources = {row: source for row, integrand in enumerate(integrands) if (source := codec.read(integrand)) is not None}
    if codec.view == "sketch":
        backend = WellFormed(backend, [arity_of(token) for token in codec.vocabulary.tokens])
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
