"""Tells the integrands that tables of integrals cover from those that only the Risch algorithm can take apart."""

from symint.core.algebra.shapes import is_exponential, varies
from symint.core.expression import Expression, Power, Product, Sum, X, factors_of, split_exponent, terms_of
from symint.core.expression.angles import family_of

# A function's family, by its own kind and the one family of its argument.
_FAMILIES: dict[tuple[str, ...], str] = {
    ("exponential", "algebraic"): "exponential",
    ("logarithmic", "algebraic"): "logarithmic",
    ("logarithmic", "exponential"): "exponential",  # as log(sin(x))
    ("exponential", "logarithmic"): "power",  # as sin(log(x))
}


def is_classical(integrand: Expression) -> bool:
    """Whether each term is algebraic but for functions of one family, and no denominator mixes those with x."""
    return all(map(_is_classical_term, terms_of(integrand)))


def _is_classical_term(term: Expression) -> bool:
    denominators = (base for base, count in map(split_exponent, factors_of(term)) if count < 0)
    families = _families(term) - {"algebraic"}
    return len(families) < 2 and "nested" not in families and all(len(_families(each)) < 2 for each in denominators)


def _families(expression: Expression) -> set[str]:
    if not varies(expression) or expression is X:
        return {"algebraic"} if expression is X else set()
    inner = set[str]().union(*map(_families, expression.arguments))
    if isinstance(expression, Sum | Product) or split_exponent(expression)[0] is not expression:
        return inner
    if is_exponential(expression) or family_of(expression):
        kind = "exponential"
    elif isinstance(expression, Power) and varies(expression.exponent):
        return {"nested"}
    else:
        kind = "logarithmic"
    return {_FAMILIES.get((kind, *inner), "nested")}
