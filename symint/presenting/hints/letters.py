"""Diagnoses of an antiderivative that is in the wrong letter, or in none."""

from collections.abc import Iterator
from string import ascii_letters

from symint.core.algebra.shapes import calls, coefficients, varying_nodes
from symint.core.expression import (
    HALF,
    ONE,
    ZERO,
    Call,
    Expression,
    Power,
    Sum,
    X,
    call,
    nodes,
    substitute,
    symbol,
    terms_of,
)
from symint.core.expression.collecting import collect, distribute, looks_negative
from symint.core.expression.derivative import derivative
from symint.core.expression.functions import QUOTIENTS
from symint.core.syntax.names import GREEK, is_plain_symbol, split_subscript
from symint.presenting.hints.exercise import Attempt
from symint.presenting.hints.notation import is_quotable, listed

MAX_STRANGERS = 3
MAX_SUBSTITUTIONS = 40

_CONSTANTS = ("C", "c", "K", "k", "const", "constant")  # the usual names of the constant of integration
_SUBSTITUTED = ("u", "v", "w", "t", "z", "theta", "phi")  # the usual names of a new variable


def is_a_constant(name: str) -> bool:
    return split_subscript(name)[0] in _CONSTANTS


def no_formula(attempt: Attempt) -> Iterator[str]:
    """Words are read as long names, or as products of letters."""
    letters = [name for name in attempt.strangers.values() if not is_a_constant(name)]
    is_wordy = len(letters) > 1 or not all(map(is_plain_symbol, letters))
    is_bare = not any(isinstance(node, Call | Sum) and node.symbols for node in nodes(attempt.answer))
    if letters and is_wordy and is_bare and "x" not in attempt.answer.symbols:
        variable = attempt.exercise.variable
        yield f"it is not a formula in {variable}: give a function of {variable} whose derivative is the integrand"


def wrong_letter(attempt: Attempt) -> Iterator[str]:
    variable = attempt.exercise.variable
    for name in _variables(attempt):
        letter = attempt.text(symbol(name))
        case = ", and capitals count as different letters" if letter.lower() == variable.lower() else ""
        is_in_its_place = case or "x" not in attempt.answer.symbols
        if is_in_its_place and attempt.scope_of(substitute(attempt.answer, {name: X})) is not None:
            yield f"it uses the letter {letter}, but the variable is {variable}{case}"


def not_substituted_back(attempt: Attempt) -> Iterator[str]:
    likely = _SUBSTITUTED if "x" in attempt.answer.symbols else (*GREEK, *ascii_letters)
    for name in (each for each in _variables(attempt) if attempt.strangers[each] in likely):
        for inside in _substitutions(attempt):
            if attempt.scope_of(substitute(attempt.answer, {name: inside})) is not None:
                letter, variable = attempt.text(symbol(name)), attempt.exercise.variable
                yield f"{letter} was not substituted back: write {letter} in terms of {variable} again"


def wrong_variable(attempt: Attempt) -> Iterator[str]:
    """The answer's derivative by another letter is the integrand, as with a^2 x/2 for a x."""
    exercise = attempt.exercise
    names = [*exercise.parameters, *(name for name, own in attempt.strangers.items() if own == "x")]
    for name in names[:MAX_STRANGERS]:
        slope = derivative(attempt.answer, name)
        if exercise.look_equal(slope, attempt.integrand) and distribute(slope - attempt.integrand) is ZERO:
            letter = attempt.text(symbol(name))
            yield f"it is an integral with respect to {letter}, but the variable is {exercise.variable}"


def differential(attempt: Attempt) -> Iterator[str]:
    """A dx that is left in the answer is read as the product of d and x."""
    for name in (name for name, own in attempt.strangers.items() if own == "d"):
        if attempt.scope_of(collect(substitute(attempt.answer, {name: 1 / X}))) is not None:
            yield f"it still has d{attempt.exercise.variable}, which goes away with the integral sign"


def misplaced_constant(attempt: Attempt) -> Iterator[str]:
    for name in _constants(attempt):
        mended = (substitute(attempt.answer, {name: value}) for value in (ZERO, ONE))
        if name in collect(attempt.slope).symbols and any(attempt.scope_of(each) is not None for each in mended):
            yield f"the constant {attempt.text(symbol(name))} is in the wrong place: it is added to the whole answer"


def strange_letters(attempt: Attempt) -> Iterator[str]:
    """A letter that is simply added may be a constant of integration, whatever its name."""
    added = terms_of(distribute(attempt.answer))
    names = [name for name in _variables(attempt) if any(name in each.symbols for each in added if each.arguments)]
    if not names:
        return
    letters, variable = [attempt.text(symbol(name)) for name in names], attempt.exercise.variable
    if len(names) == 1 and attempt.strangers[names[0]] in _SUBSTITUTED:
        advice = f"if {letters[0]} comes from a substitution, check the work, and then substitute back"
        yield f"it contains {letters[0]}, but the answer must be in terms of {variable}: {advice}"
    elif is_quotable(text := listed(letters)):
        yield f"it contains {text}, which the problem does not: the answer must be in terms of {variable}"


def constant(attempt: Attempt) -> Iterator[str]:
    if "x" not in collect(attempt.answer).symbols and any(attempt.exercise.profile(attempt.integrand)):
        variable, integrand = attempt.exercise.variable, attempt.text(attempt.integrand)
        wanted = f"the integrand {integrand}" if is_quotable(integrand) else "the integrand"
        yield f"it does not depend on {variable}, so its derivative is 0 and not {wanted}"


def zeroth_power(attempt: Attempt) -> Iterator[str]:
    powers = (node for node in nodes(attempt.answer) if isinstance(node, Power) and "x" in node.base.symbols)
    for base in (node.base for node in powers if node.exponent is ZERO):
        if collect(1 / base) in nodes(collect(attempt.integrand)):
            yield f"the power rule was used on {attempt.text(1 / base)}, but it works for every exponent except -1"


def _constants(attempt: Attempt) -> list[str]:
    return [name for name, own in attempt.strangers.items() if is_a_constant(own)][:MAX_STRANGERS]


def _variables(attempt: Attempt) -> list[str]:
    return [name for name, own in attempt.strangers.items() if not is_a_constant(own)][:MAX_STRANGERS]


def _substitutions(attempt: Attempt) -> Iterator[Expression]:
    """Yields what a new variable may stand for: a part of the integrand, or of a right answer, or a function of one."""
    exercise = attempt.exercise
    parts = [*varying_nodes(exercise.integrand), *varying_nodes(collect(exercise.integrand))]
    angles = dict.fromkeys(each.argument for each in calls(exercise.integrand, *QUOTIENTS))
    parts += [call(name, angle) for angle in angles for name in ("sin", "cos", "tan", "sec", "cot")]
    parts += [call("tan", angle / 2) for angle in angles]
    yield from list(dict.fromkeys(parts))[:MAX_SUBSTITUTIONS]
    yield from _angles(exercise.integrand)
    if exercise.right_answer:
        yield from varying_nodes(exercise.right_answer)[:MAX_SUBSTITUTIONS]


def _angles(integrand: Expression) -> Iterator[Expression]:
    """Yields the angles of the trigonometric substitutions for each p + q x^2 in the integrand."""
    for node in nodes(collect(integrand)):
        if isinstance(node, Sum) and (found := coefficients(node, 2)) and len(found) == 3 and found[1] is ZERO:
            ratio = collect(found[2] / found[0])
            side = collect((-ratio if looks_negative(ratio) else ratio) ** HALF) * X
            yield from (call(name, side) for name in ("asin", "atan", "asec", "asinh"))
