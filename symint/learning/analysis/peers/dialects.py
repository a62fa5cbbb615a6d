"""How to ask each peer for an integral. Integrating and printing are two requests, so only the first is timed."""

from collections.abc import Mapping
from typing import NamedTuple


class Dialect(NamedTuple):
    title: str
    package: str  # Debian's
    command: tuple[str, ...]
    setup: str
    evaluate: str  # keeps the value of {}
    show: str  # prints that value after "@@is"
    spellings: Mapping[str, str]  # its names, where they are not SymPy's
    readings: Mapping[str, str]  # patterns in its output, and what symint calls them
    replies: Mapping[str, str] = {}


_MAXIMA_END = '?princ(sconcat("@@", "end")), ?terpri(), ?finish\\-output()'
_FRICAS_END = '\n)lisp (progn (princ "@@") (princ "end") (terpri) (finish-output))'

DIALECTS = {
    "maxima": Dialect(
        "Maxima",
        "maxima maxima-share",
        ("maxima", "--very-quiet"),
        f"(display2d: false, linel: 100000, nolabels: true, {_MAXIMA_END})$",
        f"(r: errcatch({{}}), {_MAXIMA_END})$",
        f'(?princ(sconcat("@@", "is", string(r))), {_MAXIMA_END})$',
        {
            "E": "%e",
            "I": "%i",
            "pi": "%pi",
            "Abs": "abs",
            "sign": "signum",
            "Ei": "expintegral_ei",
            "Si": "expintegral_si",
            "Ci": "expintegral_ci",
        },
        {"expintegral_": "", "fresnel_": "fresnel", r"li\[(\d+)\]\(": r"polylog(\1, "},
        # Parameters are positive and generic, which is also how its answers are then judged.
        {
            r"Is [^?]*positive[^?]*\?": "positive;",
            r"Is [^?]*zero or nonzero\?": "nonzero;",
            r"Is [^?]*zero or negative\?": "negative;",
            r"Is [^?]*\?": "no;",
        },
    ),
    "fricas": Dialect(
        "FriCAS",
        "fricas",
        ("fricas", "-nosman"),
        f")set output algebra off\n)set messages type off\n)set messages prompt none\n)set history off{_FRICAS_END}",
        f"r := {{}};{_FRICAS_END}",
        f'PRINC(concat(["@@", "is", unparse(r::InputForm)]))$Lisp;\n)clear properties r{_FRICAS_END}',
        {"E": "%e", "I": "sqrt(-1)", "pi": "%pi", "Abs": "abs"},
        {
            r"pi\(\)": "pi",
            r"::Symbol": "",
            r"complex\(([^(),]*),([^(),]*)\)": r"(\1 + (\2)*I)",
        },
    ),
    "giac": Dialect(
        "Giac",
        "xcas",
        ("giac",),
        '"@@" + "end"',
        'r := {}:; "@@" + "end"',
        'print("@@" + "is" + string(r)):; purge(r):; "@@" + "end"',
        {"E": "exp(1)", "I": "i", "Abs": "abs", "log": "ln"},
        {r"\bi\b": "I"},
    ),
}
