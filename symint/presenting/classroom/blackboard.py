"""Writes the text of a step as a teacher would on a board.

It works on the text itself, since to read a line and print it again would simplify what a step shows literally.
"""

import re

from symint.core.syntax.textbook import NAMES
from symint.presenting.steps import outside_brackets

_TOKEN = re.compile(r"\w*\(|\)|,|\w+|.", re.S)
_COEFFICIENT = re.compile(r"(?<![\w^/.])(\d+)\*(?=[a-df-zA-DF-Z])(?!d[a-z])")


def on_the_board(line: str, hides_substitutions: bool) -> str:
    """Returns a line with ∫ … dx, ln|x| and x^2. A book `hides_substitutions`, which the working beside it states."""
    has_own_e = bool(re.search(r"\be\b", line))
    calls: list[tuple[str, list[str]]] = [("", [""])]  # those that are open, each with its arguments so far
    for token in _TOKEN.findall(line.replace("**", "^")):
        if token.endswith("("):
            calls.append((token[:-1], [""]))
        elif token == "," and len(calls) > 1:
            calls[-1][1].append("")
        elif token == ")" and len(calls) > 1:
            name, arguments = calls.pop()
            arguments = [each.strip() for each in arguments]
            is_hidden = name == "Subs" and hides_substitutions
            is_alone = not calls[-1][1][-1].strip() or calls[-1][1][-1].endswith("= ")
            calls[-1][1][-1] += _hidden(arguments[0], is_alone) if is_hidden else _call(name, arguments, has_own_e)
        else:
            calls[-1][1][-1] += "e" if token == "E" and not has_own_e else token
    if len(calls) > 1:  # An interval such as (0, 1] has no closing bracket.
        return line
    text = re.sub(r"(?<![\w^])e\^(\w+|\([^()]*\))(?=\^)", r"(e^\1)", calls[0][1][0])
    return re.sub(r"\*(?=[^\W\d]|∫)", " ", _COEFFICIENT.sub(r"\1", text))


def _hidden(inner: str, is_alone: bool) -> str:
    return inner if is_alone or inner.startswith("∫") else f"({inner})"


def _call(name: str, arguments: list[str], has_own_e: bool) -> str:
    first = arguments[0]
    if name == "Integral" and len(arguments) == 2:
        body = f"({first})" if _is_a_sum(first) else first
        if arguments[1].isidentifier():
            return f"∫ {body} d{arguments[1]}"
        if limits := re.fullmatch(r"\((\w+), ([^,]+), ([^,]+)\)", arguments[1]):
            lower, upper = (each if each.isalnum() else f"({each})" for each in limits.group(2, 3))
            return f"∫_{lower}^{upper} {body} d{limits[1]}"
    if name == "Subs" and len(arguments) == 3:
        return f"[{first} at {arguments[1]} = {arguments[2]}]"
    if name == "Abs":
        return f"|{first}|"
    if name == "exp" and not has_own_e:
        return f"e^{first}" if first.isalnum() else f"e^({first})"
    if name == "log" and re.fullmatch(r"\|[^|]*\|", first):
        return f"ln{first}"
    return f"{NAMES.get(name, name)}({', '.join(arguments)})"


def _is_a_sum(text: str) -> bool:
    return bool(re.search(" [-+] ", re.sub(r"\|[^|]*\|", "", outside_brackets(text))))
