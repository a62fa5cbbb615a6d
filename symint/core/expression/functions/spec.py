"""The record that holds every fact about a function."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, Literal

ARGUMENTS = ("u", "v", "w", "p", "q", "r", "s", "t")  # what a formula calls the arguments, in order


@dataclass(frozen=True)
class FunctionSpec:
    """Formulas are text in SymPy's syntax. They hold on SymPy's principal branches, branch cuts included.

    A function either has a `definition` in terms of others, or is *primitive* and says how python-flint evaluates it.
    The verifier sees primitives only, so only they need the facts from `ball` to `inverse`.
    """

    name: str
    partials: tuple[str, ...]  # the derivative by each argument; empty where there is no formula
    definition: str | None = None
    definition_at: Callable[..., str | None] | None = None  # another, if `definition` fails at the arguments' numbers
    in_sympy: str | None = None  # if SymPy lacks the function: a formula in those that it has, if there is one
    complex_definition: str | None = None  # if `definition` needs real arguments
    at_zero: str | None = None  # the value at 0, where the definition would divide by it
    complex_derivative: str | None = None  # in `u` and its derivative `du`, if `partials` need a real argument
    values: Mapping[int | Fraction, str] = field(default_factory=dict)  # closed forms, by the argument
    special_case: Callable[..., str | None] | None = None  # a formula, if the arguments' numbers allow a simpler one
    of_arcsine: tuple[int, str] | None = None  # if this argument is asin(s), it is that other function of s
    parity: Literal["odd", "even"] | None = None
    is_associative: bool = False  # it takes any number of arguments, and its formulas are for two
    is_unknown: bool = False  # a caller's own function: its `ball` gives the values of just one such function

    ball: str | Callable[..., Any] | None = None  # a method of `acb`, or a function of such balls
    max_bits: int | None = None  # the highest precision at which `ball` is quick, if it can be slow
    bits_at: Callable[..., int] | None = None  # a lower one for some arguments, from `costs`; 0 gives them no value
    has_zeros: bool = True
    poles: tuple[str, ...] = ()  # it is undefined where one of these is zero
    cuts: tuple[str, ...] = ()  # it is analytic except where one of these is zero, or crosses the real axis
    is_step: bool = False  # it jumps where one of its `cuts` is zero
    real_on: tuple[int | None, int | None] | None = None  # the real arguments that give a real value, if not all do
    bounds: tuple[str | None, str | None] = (None, None)  # the least and greatest of its real values
    inverse: str | None = None  # if it rises with its real argument: the least one at which it has the value `u`

    latex: str | None = None  # a command, or a pattern with %s; the default is \operatorname
    operator: str | None = None  # the sign that text has in place of its name
    aliases: tuple[str, ...] = ()
    shares_name: str | None = None  # it is written with the name of a function that takes fewer arguments
    is_word: bool = True  # else its name, like `Si`, could be a product, and is read only exactly as it is spelled
    tuples: tuple[int, ...] = ()  # the lengths of the tuples in which its first arguments are written
    family: tuple[str, int] | None = None  # it is written as a function of two arguments, this number first

    @property
    def arity(self) -> int:
        return len(self.partials)
