"""Compares a value with quadrature across a region of the parameters: near, far, and at likely exceptions."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice

from symint.budget import at_most
from symint.core.algebra.shapes import varying_nodes
from symint.core.expression import Call, Expression, number, symbol
from symint.core.expression.functions import ELEMENTARY_NAMES
from symint.core.numerics.balls import Point
from symint.reasoning.assumptions.questions import Assumptions, Truth
from symint.reasoning.assumptions.relations import Relation
from symint.reasoning.calculus.integrals import Integral
from symint.verification.values.confirmation import VETO_BITS, Quadratures
from symint.verification.values.regions import SCALES, far_settings, likely_exceptions, neighbours

FAR_SHARE = 0.5  # of the time that is left, for one run of far settings
FAR_CANCELLED = 80  # bits of cancellation, past which a nearer setting is confirmed in place of a far one


class SpotChecks:
    """Chooses the settings at which to check a value. Each region that it is given holds the first setting."""

    def __init__(self, quadratures: Quadratures, integral: Integral, setting: Point) -> None:
        self._quadratures, self._integral, self._setting = quadratures, integral, setting

    def contradicts(self, value: Expression, region: Assumptions, stays_near: bool = False) -> bool:
        """Whether a rough quadrature gives another value, at the first setting or at a far one.

        A high degree is slow to integrate, so with `stays_near` no parameter is more than tripled.
        """
        runs = far_settings(self._setting, region, 3) if stays_near else self._far_settings(region)
        settings = chain([self._setting], *(islice(run, 1) for run in runs))
        return any(self._quadratures.contradicts(value, setting) for setting in settings)

    def is_confirmed_throughout(self, value: Expression, cells: Sequence[Point], region: Assumptions) -> bool:
        """Each further cell must be confirmed, and so must some setting away from the first. None may disagree."""
        required = chain(cells, neighbours(self._setting, region))
        if not all(self._quadratures.confirms(value, setting) is Truth.TRUE for setting in required):
            return False
        truths: list[Truth] = []
        for run in self._far_settings(region):
            with at_most(FAR_SHARE):
                for setting in run:
                    truths.append(self._quadratures.confirms(value, setting, FAR_CANCELLED))
                    if truths[-1] is not Truth.UNKNOWN:
                        break
            if Truth.FALSE in truths:
                return False
        return Truth.TRUE in truths or (
            not any(next(run, None) for run in self._far_settings(region)) and self._setting.keys() <= region.integers
        )

    def unchecked_exceptions(self, value: Expression, region: Assumptions) -> list[Relation] | None:
        """Returns conditions that leave out each likely exception that quadrature does not reach, or not in time.

        Each then becomes a case of its own. Returns None if quadrature contradicts the value at one of them.
        """
        exceptions = likely_exceptions(self._setting, region, self._integral)
        left = {
            Relation(symbol(name) - number(whole), "!="): setting
            for setting in exceptions
            for name, whole in setting.items()
            if whole != self._setting[name]
        }
        with at_most(FAR_SHARE):
            for condition, setting in list(left.items()):
                if self._quadratures.contradicts(value, setting):
                    return None
                if self._quadratures.at(setting, VETO_BITS) is not None:
                    del left[condition]
        return list(left)

    def _far_settings(self, region: Assumptions) -> Iterator[Iterator[Point]]:
        """Quadrature of a special function is slow at large parameters, so its far settings are nearer."""
        functions = (node.label for node in varying_nodes(self._integral.integrand) if isinstance(node, Call))
        return far_settings(self._setting, region, SCALES[0 if ELEMENTARY_NAMES.issuperset(functions) else 1])
