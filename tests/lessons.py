"""Judges a classroom derivation line by line, with mpmath and nothing of symint's.

A line without integrals must have the value of the one before it, unless its step is marked `up_to_a_constant`. So must
a line that puts in the answers to the integrals above it. Any other must have the same derivative. Each equation of the
working must hold too, with the letters that the working defines.
"""

import ast
import re
from functools import lru_cache

import mpmath
import sympy

from tests import oracle, referee

DIGITS = 60
FROZEN = "frozen_place"
SOLVING = ("solve for the integral", "the integrals cancel")
INVERSE_HYPERBOLIC = re.compile(r"\ba(?:sin|cos|tan|cot)h\(")
TABLE_LOGARITHM = re.compile(r"log\(Abs\((?:tan\(.*?\) \+ sec|csc\(.*?\) - cot|cot\(.*?\) - csc)\(")


@lru_cache(maxsize=4096)
def _tree(text):
    return ast.parse(text, mode="eval").body


def _is_call(node, name):
    return isinstance(node, ast.Call) and node.func.id == name


def _text(node, letters, integral):
    """Writes a tree with these texts for its letters. `integral` writes each integral, and `Subs` is carried out."""

    def write(inner):
        return _text(inner, letters, integral)

    match node:
        case ast.Name(name):
            return f"({letters[name]})" if name in letters else name
        case ast.Call(ast.Name("Subs"), [body, letter, place]):
            return _text(body, letters | {letter.id: write(place)}, integral)
        case ast.Call(ast.Name("Integral")):
            return f"({integral(node, letters)})"
        case ast.Call(ast.Name(name), arguments):
            return f"{name}({', '.join(map(write, arguments))})"
        case ast.BinOp(left, operator, right):
            sign = ast.unparse(ast.BinOp(ast.Name(""), operator, ast.Name("")))
            return f"({write(left)}{sign}{write(right)})"
        case ast.Compare(left, [operator], [right]):
            return f"({write(left)}{ast.unparse(ast.Compare(ast.Name(''), [operator], [ast.Name('')]))}{write(right)})"
        case ast.UnaryOp(operator, operand):
            return f"({ast.unparse(ast.UnaryOp(operator, ast.Name('')))}{write(operand)})"
        case ast.Tuple(members):
            return f"({', '.join(map(write, members))},)"
    return ast.unparse(node)


def _integrals(text):
    return [ast.unparse(node) for node in ast.walk(_tree(text)) if _is_call(node, "Integral")]


class _Chain:
    """The steps for one integral, which are compared wherever its integrand is real."""

    def __init__(self, head, setting):
        self.head, self.line, self.offered = ast.unparse(_tree(head)), head, set()
        integrand, variable = _tree(head).args
        self.variable, integrand = variable.id, ast.unparse(integrand)
        values = [(place, oracle.value(integrand, setting | {self.variable: place}, DIGITS)) for place in oracle.PLACES]
        defined = [(place, value) for place, value in values if value is not None]
        real = [place for place, value in defined if abs(mpmath.im(value)) <= 1e-40 * abs(value)]
        places = real or [place for place, _ in defined]
        self.points = [setting | {self.variable: place, FROZEN: place} for place in places]

    def linearised(self, text, letters):
        """Writes an integral of g in w as g*w with g held at the point, which has the same derivative there."""

        def tangent(node, inner):
            integrand, letter = (_text(each, inner, tangent) for each in node.args)
            return re.sub(rf"\b{self.variable}\b", FROZEN, integrand) + f"*{letter}"

        return _text(_tree(text), letters, tangent)

    def agree(self, first, second, points, by_slope):
        def differ(point, digits):
            try:
                one, other = (
                    oracle.slope(each, point, self.variable, digits) if by_slope else oracle.value(each, point, digits)
                    for each in (first, second)
                )
                with mpmath.workdps(digits):
                    return abs(one - other) > 1e-25 * (1 + abs(one))
            except TypeError:  # One of them is undefined.
                return True

        # A function that grows very fast needs a second look.
        return bool(points) and not any(differ(point, DIGITS) and differ(point, 8 * DIGITS) for point in points)


def faults(steps, setting):
    """Returns each line of a derivation that does not follow from the one before it: its place, and a sentence."""
    chains, answers, found = [], {}, []
    for index, step in enumerate(steps):
        depth, before = step["depth"], step["before"]
        for finished in chains[depth + 1 :]:
            answers[finished.head] = finished.line
        del chains[depth + 1 :]
        if len(chains) <= depth or chains[depth].line != before:
            is_offered = depth == len(chains) == 0 or (
                0 < depth <= len(chains) and ast.unparse(_tree(before)) in chains[depth - 1].offered
            )
            if not is_offered:
                return [*found, (index, f"{before} comes from nowhere")]
            answers |= {each.head: each.line for each in chains[depth:]}
            chains[depth:] = [_Chain(before, setting)]
        chain = chains[depth]
        found += [
            (index, f"{step['rule']}: {each}")
            for each in (*_of_the_step(step, chain, answers), *_of_the_working(step, chain))
        ]
        chain.line = step["after"]
        chain.offered |= {each for side in (step["after"], *_sides(step)) for each in _integrals(side)}
    left_open = (line for line in (*answers.values(), chains[0].line) if "Integral(" in line)
    return found + [(len(steps) - 1, f"{line} is left open") for line in left_open]


def _of_the_step(step, chain, answers):
    before, after, is_marked = step["before"], step["after"], step.get("up_to_a_constant", False)
    if is_marked != ("up to a constant" in step["rule"]):
        yield "its mark and its words disagree"
    if before == after:
        yield "it changes nothing"

    def answer(node, letters):
        return _text(_tree(answers[ast.unparse(node)]), letters, None)

    if "Integral(" in after or _is_call(_tree(before), "Integral") or step["rule"] in SOLVING:
        sides, by_slope = [chain.linearised(each, {}) for each in (before, after)], True
    elif set(_integrals(before)) <= answers.keys():
        sides, by_slope = [_text(_tree(each), {}, answer) for each in (before, after)], is_marked
    else:
        yield f"an integral of {before} was never worked out"
        return
    if not chain.agree(*sides, chain.points[::2] if by_slope else chain.points, by_slope):
        yield f"{before} is not {after}"


def _equations(step):
    """Returns the sides of each equation in the working. Labels and inequalities are left out."""
    equations = []
    for line in step["working"]:
        text, depth, start = line["text"].rpartition(": ")[2] + ",", 0, 0
        for index, character in enumerate(text):
            depth += (character == "(") - (character == ")")
            if character == "," and not depth:
                equations.append(text[start:index].strip().split(" = "))
                start = index + 1
    return [sides for sides in equations if len(sides) > 1]


def _sides(step):
    return [side for sides in _equations(step) for side in sides]


def _of_the_working(step, chain):
    equations, known = _equations(step), chain.points[0].keys() if chain.points else ()
    letters = {
        sides[0]: sides[-1]
        for sides in equations
        if re.fullmatch(r"[A-Za-ce-z]\d*", sides[0]) and sides[0] not in known
    }
    substitutions = (
        node for side in ("before", "after") for node in ast.walk(_tree(step[side])) if _is_call(node, "Subs")
    )
    letters |= {node.args[1].id: ast.unparse(node.args[2]) for node in substitutions}
    if triangle := step.get("triangle"):
        angle, opposite, adjacent, hypotenuse = (
            triangle[name]["text"] for name in ("angle", "opposite", "adjacent", "hypotenuse")
        )
        equations += [
            [f"sin({angle})", f"({opposite})/({hypotenuse})"],
            [f"cos({angle})", f"({adjacent})/({hypotenuse})"],
        ]
    for sides in equations:
        by_slope = any("Integral(" in side or side.endswith(" + constant") for side in sides)
        sides = [side.removesuffix(" + constant") for side in sides]
        names = {node.id for side in sides for node in ast.walk(_tree(side)) if isinstance(node, ast.Name)}
        names -= {*known, *letters, "pi", "E", "I", *re.findall(r"(\w+)\(", " ".join(sides))}
        differentials = {
            name for name in names if name[0] == "d" and (name[1:] in letters or name[1:] == chain.variable)
        }
        # A formula holds whatever its other letters stand for.
        bound = {_tree(each).args[1].id for side in sides for each in _integrals(side)}
        free = {
            name: chain.variable if name in bound else f"{index + 2}/7"
            for index, name in enumerate(sorted(names - differentials))
        }
        points = []
        for point in chain.points[:1] + chain.points[1:][-1:]:
            slopes = (
                oracle.slope(letters.get(name[1:], name[1:]), point, chain.variable, 2 * DIGITS)
                for name in differentials
            )
            points.append(point | dict(zip(differentials, slopes, strict=True)))
        first, *others = (chain.linearised(side, letters | free) for side in sides)
        if not all(chain.agree(first, other, points, by_slope) for other in others):
            yield f"{' = '.join(sides)} does not hold"


def is_of_a_course(steps):
    """Whether a derivation has only the methods of a course. The special functions are no part of one."""
    return bool(steps) and all("depth" in step and step["rule"] != "special function" for step in steps)


def size(text):
    return sum(1 for _ in sympy.preorder_traversal(referee.read(text)))


def keeps_the_tables_logarithm(answer, usual):
    """Whether an answer has ln|sec + tan| or ln|csc - cot|, where the usual one has an inverse hyperbolic function."""
    return bool(TABLE_LOGARITHM.search(answer) and INVERSE_HYPERBOLIC.search(usual))
