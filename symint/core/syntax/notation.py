"""Tells which notation a text is in, where the same characters mean different things in different ones."""

import re
from typing import NamedTuple

DIALECTS = ("mathematica", "maple", "maxima", "matlab", "python")

_TEX = re.compile(r"\\(?!\[[A-Z][A-Za-z]+\])|[_^]\s*\{|\$[^$\n]+\$(?![^$]*\()")
# SymPy's printer braces every script, sizes every bracket, spaces every sign, and has one spelling of an integral.
_UNLIKE_SYMPY = re.compile(
    r"[_^](?!\{|\\prime)|(?<!\\left)(?<!\^\{)\(|[+-](?! |\\infty|\d+\})|"
    r"\\math|\\(?:log|sin|cos)\\left|\\[a-z]frac|\\int(?!\\limits_\{| )|/"
)
_SYMPYS_END = re.compile(r"\\, d\\?[A-Za-z]+(?:_\{\w+\})?\W*$")
_SPACED_OUT = re.compile(r"[_^] \{ |\\frac \{ ")
_MARKS = {
    "mathematica": r"\bN?Integrate\s*\[",
    "maxima": r"%(?:e|pi|i|gamma|phi)\b|\bminf\b|\(%i\d+\)|\bquad_qag",
    "mpmath": r"\bmp(?:math)?\.quad|\A(?=.*\bquad(?:ts|gl)?\(\s*lambda ).*,\s*(?:\[|\([^(),]*,[^(),]*\)\))",
    "scipy": r"quad\(\s*lambda [\w, ]+:",
    "python": r"\b(?:np|numpy|math|sp|sympy|scipy|special|mp|mpmath)\.[A-Za-z]|\blambda [\w, ]+:",
    "maple": r"\A(?=.*\b[Ii]nt\s*\().*"
    r"(?:\.\.|\bassuming\b|\b(?:Pi|GAMMA|Elliptic[A-Z]\w*|Bessel[A-Z]|Zeta|Psi|dilog)\b)",
    "matlab": r"@\s*\(|(?<![0-9])\.[*/^]|\bsyms?\b|\bvpaintegral\b|\A(?=.*\bint\s*\().*(?:\b[Ii]nf\b|, *\[)",
}
_DIALECT_MARKS = {dialect: re.compile(mark, re.DOTALL) for dialect, mark in _MARKS.items()}


class Notation(NamedTuple):
    is_tex: bool = False
    is_sympys_tex: bool = False  # it is spelled exactly as `sympy.latex` would spell it
    is_spaced_out: bool = False  # an OCR tool has put a blank between all of its characters
    dialect: str = ""  # one of `DIALECTS` or a library of Python, if the text shows which system it comes from
    is_call: bool = False  # it is a whole call, such as `integrate(f, x)`

    @classmethod
    def of(cls, text: str, dialect: str | None = None) -> "Notation":
        if not dialect and _TEX.search(text):
            is_sympys = not _UNLIKE_SYMPY.search(text) and (r"\int" not in text or bool(_SYMPYS_END.search(text)))
            return cls(is_tex=True, is_sympys_tex=is_sympys, is_spaced_out=bool(_SPACED_OUT.search(text)))
        found = (name for name, mark in _DIALECT_MARKS.items() if mark.search(text))
        return cls(dialect=dialect or next(found, ""), is_call=bool(dialect))

    @property
    def is_pasted(self) -> bool:
        """Whether the text is LaTeX or a program, in which nobody writes a product as `f(x)`."""
        return self.is_tex or self.is_call

    @property
    def has_long_names(self) -> bool:
        """Whether `kT` is one name, as it is in a call of a system that needs a sign or a blank between factors."""
        return self.is_call and bool(self.dialect)


PLAIN = Notation()
