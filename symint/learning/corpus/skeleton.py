"""An integrand with its numbers and parameters blanked, so that `sin(2*x)` and `a*sin(3*x)` count as one problem."""

import hashlib

from symint.core.expression import Expression, Product, Sum, Symbol, X, fold
from symint.core.expression.angles import in_sines
from symint.core.expression.collecting import collect, split_constant


def skeleton(integrand: Expression) -> str:
    """A digest, of an integrand in `x`. Exponents are blanked too, and the order of terms and factors is lost."""
    return hashlib.blake2b(fold(in_sines(collect(integrand)), _blanked).encode(), digest_size=8).hexdigest()


def _blanked(node: Expression, parts: list[str]) -> str:
    if "x" not in node.symbols:
        return "c"
    if isinstance(node, Product):
        parts = sorted(part for part in parts if part != "c")
    elif isinstance(node, Sum):
        parts = sorted([part for part in parts if part != "c"] + (["c"] if "c" in parts else []))
    is_bare = isinstance(node, Product) and len(parts) == 1
    return parts[0] if is_bare else f"{node.label or type(node).__name__}({','.join(parts)})"


def likeness(integrand: Expression) -> str:
    """A finer digest, which keeps the numbers. It is blind only to a constant factor and to the parameters' names."""
    return hashlib.blake2b(fold(split_constant(collect(integrand), X)[1], _unnamed).encode(), digest_size=8).hexdigest()


def _unnamed(node: Expression, parts: list[str]) -> str:
    if isinstance(node, Symbol) and node is not X:
        return "c"
    return f"{type(node).__name__}{node.label}({','.join(sorted(parts) if isinstance(node, Sum | Product) else parts)})"
