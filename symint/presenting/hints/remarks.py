"""Remarks on the form of a right answer, and on how a wrong one was read."""

from contextlib import suppress

from symint.budget import Budget, OutOfTimeError, at_most
from symint.core.algebra.shapes import calls
from symint.core.expression import Expression, call, fold, rebuild
from symint.core.expression.sharing import sharing
from symint.errors import Notice
from symint.presenting.hints.exercise import Attempt, Exercise
from symint.presenting.hints.messages import in_plain_words
from symint.presenting.hints.notation import is_quotable, listed, written, written_relation
from symint.presenting.hints.places import place_of_a_jump
from symint.reasoning.calculus.cases import FAILS
from symint.verification.cautions import is_seen_to_be_complex
from symint.verification.claim import Claim
from symint.verification.positive import POSITIVE_ONLY
from symint.verification.problem import Problem
from symint.verification.verdict import Verification

BLANK = "the answer is blank"
SECONDS = 1.0  # for all the remarks on one answer
MAX_LOGARITHMS = 4

_ABOUT_NAMES = ("long_name", "run_together")
_ABOUT_GROUPING = ("ambiguous_product", "ambiguous_bars", "ambiguous_power", "ambiguous_number")
_ABOUT_FORM = (POSITIVE_ONLY, "cut_off", "not_real", "discontinuous", "working")
_DIVERGES = "the integral diverges, so it has no value"
_NOT_FOR_STUDENTS = ("timeout", "unused_assumption")


def remarks_on(verification: Verification, claim: tuple[Problem, Expression] | None) -> list[str]:
    """Returns what a marked sheet says beside the hint. `claim` is the problem and the answer, if they were read."""
    remarks = []
    if claim:
        remarks = (_on_the_form if verification else _on_the_reading)(verification, *claim)
    elif verification:
        remarks = [each["message"] for each in verification.warnings if each["code"] == "working"]
    if verification.verdict == "undecided":
        remarks.append("it could be neither confirmed nor refuted: mark it by hand")
    return remarks


def _on_the_reading(verification: Verification, problem: Problem, answer: Expression) -> list[str]:
    """The hint has already said that the integral diverges, or that the answer is words."""
    is_words = problem.variable not in answer.symbols
    told = ("diverges", *(_ABOUT_NAMES if is_words else ())) if verification.hint else ()
    notices = [each for each in verification.warnings if each["code"] not in _NOT_FOR_STUDENTS]
    notices = [each for each in notices if each["code"] not in told or "did you mean" in each["message"]]
    remarks = [in_plain_words(each["message"]) for each in notices]
    if any(each["code"] in _ABOUT_GROUPING for each in notices) and is_quotable(text := written(answer)):
        remarks.append(f"the answer was read as {text}")
    return remarks


def _on_the_form(verification: Verification, problem: Problem, answer: Expression) -> list[str]:
    notices = verification.warnings
    if problem.convention != "textbook":  # if it is, they are in a student's words already
        with suppress(OutOfTimeError), Budget(SECONDS):
            notices = _reworded(notices, problem, answer)
    remarks = [each["message"] for each in notices if each["code"] in _ABOUT_FORM]
    # A right answer can hold a letter of its own only as its constant, as ln|Cx| does.
    if not problem.limits and answer.symbols <= problem.integrand.symbols | {problem.variable}:
        remarks.append("there is no + C")
    relations = verification.relations
    if any(each["code"] == POSITIVE_ONLY for each in notices):  # That remark names the condition on the variable.
        relations = tuple(each for each in relations if each.expression.label != problem.variable)
    if relations:
        remarks.append(f"it holds provided that {listed(list(map(written_relation, relations)))}")
    return remarks


def for_a_student(notices: list[Notice], problem: Problem, answer: Expression) -> list[Notice]:
    """Under the textbook convention, rewords the verifier's warnings, which name sampled points in SymPy's syntax."""
    return _reworded(notices, problem, answer) if problem.convention == "textbook" else notices


@sharing()
def _reworded(notices: list[Notice], problem: Problem, answer: Expression) -> list[Notice]:
    if problem.limits:  # The hint says where it diverges.
        return [Notice(code="diverges", message=_DIVERGES) if each["code"] == "diverges" else each for each in notices]
    if not any(each["code"] in _REWORDINGS for each in notices):
        return notices
    attempt = Attempt(Exercise.of(problem), answer)
    return [
        Notice(code=each["code"], message=reword(attempt, " may " not in each["message"]))
        if (reword := _REWORDINGS.get(each["code"]))
        else each
        for each in notices
    ]


def _jumps(attempt: Attempt, is_certain: bool) -> str:
    if not is_certain:
        return "the answer may jump, and it is an antiderivative only on an interval that holds no jump"
    where = ""
    with at_most(0.5, SECONDS), suppress(*FAILS):
        where = place_of_a_jump(attempt.exercise, attempt.answer)
    return f"the answer jumps{where}, so it is an antiderivative only on an interval that holds no jump"


def _not_real(attempt: Attempt, is_certain: bool) -> str:
    with at_most(0.5, SECONDS), suppress(*FAILS):
        if is_certain and (lacking := _logarithms_that_need_bars(attempt)):
            text = listed([attempt.text(_with_bars(each, [each])) for each in lacking])
            return "a logarithm has no absolute value bars" + (f": write {text}" if is_quotable(text) else "")
    return f"the answer {'is not' if is_certain else 'may not be'} a real number at some points where the integrand is"


def _logarithms_that_need_bars(attempt: Attempt) -> list[Expression]:
    """Returns none unless bars make the answer real wherever the integrand is."""

    def is_real(barred: list[Expression]) -> bool:
        mended = _with_bars(attempt.answer, barred)
        return not is_seen_to_be_complex(Claim.of(attempt.integrand, mended, "x", attempt.exercise.relations))

    bare: list[Expression] = [each for each in calls(attempt.answer, "log") if each.argument.label != "Abs"]
    if not bare or not is_real(bare):
        return []
    if not 1 < len(bare) <= MAX_LOGARITHMS:
        return bare
    return [each for each in bare if not is_real([other for other in bare if other is not each])]


def _with_bars(expression: Expression, logarithms: list[Expression]) -> Expression:
    def visit(node: Expression, arguments: list[Expression]) -> Expression:
        return call("log", call("Abs", *arguments)) if node in logarithms else rebuild(node, arguments)

    return fold(expression, visit)


_REWORDINGS = {"not_real": _not_real, "discontinuous": _jumps}
