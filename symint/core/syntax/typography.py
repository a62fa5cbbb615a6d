"""What Unicode's characters and LaTeX's commands stand for, as the kind and text of a token."""

import unicodedata
from functools import lru_cache

from symint.core.expression.functions import CONDITION_NAMES
from symint.core.syntax.names import GREEK

SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ᵃᵇᶜᵈᵉᵏᵐⁿᵖʳˢᵗᵘᵛˣʸᶻ"
SUBSCRIPTS = "₀₁₂₃₄₅₆₇₈₉"
FRACTIONS = "¼½¾⅐⅑⅒⅓⅔⅕⅖⅗⅘⅙⅚⅛⅜⅝⅞"

_LOOKALIKES = {
    "-": "\N{MINUS SIGN}\N{EN DASH}\N{EM DASH}\N{HYPHEN}\N{NON-BREAKING HYPHEN}\N{FIGURE DASH}",
    "*": "\N{MULTIPLICATION SIGN}\N{MIDDLE DOT}\N{DOT OPERATOR}\N{BULLET OPERATOR}\N{BULLET}\N{ASTERISK OPERATOR}",
    "/": "\N{DIVISION SIGN}\N{FRACTION SLASH}\N{DIVISION SLASH}",
    "|": "\N{DIVIDES}",
    "^": "\N{MODIFIER LETTER CIRCUMFLEX ACCENT}",
    "I": "\N{DOUBLE-STRUCK ITALIC SMALL I}",
    " ": "\N{ZERO WIDTH SPACE}\N{ZERO WIDTH NO-BREAK SPACE}\N{WORD JOINER}\N{FUNCTION APPLICATION}\N{INVISIBLE TIMES}",
}
_PLAIN = {character: plain for plain, characters in _LOOKALIKES.items() for character in characters}


def flatten(text: str) -> str:
    """Replaces typeset signs and styled letters with those that are typed. Each character keeps its column."""
    return text if text.isascii() else "".join(map(_flatten, text))


@lru_cache(maxsize=1024)
def _flatten(character: str) -> str:
    if character in _PLAIN:
        return _PLAIN[character]
    plain = unicodedata.normalize("NFKC", character)
    # Unicode would also make a raised or a circled 2 into a plain one.
    is_styled = unicodedata.decomposition(character).startswith(("<font>", "<wide>", "<compat>"))
    return plain if is_styled and len(plain) == 1 else character


def _letter(name: str) -> str:
    case = "CAPITAL" if name[0].isupper() else "SMALL"
    return unicodedata.lookup(f"GREEK {case} LETTER {name.upper().replace('LAMBDA', 'LAMDA')}")


def _spelled(kind: str, text: str, spellings: str) -> dict[str, tuple[str, str]]:
    return dict.fromkeys(spellings.split(), (kind, text))


SPACE = ("space", "")
CASES = r"\begin{cases}"

# A bracket's text is its opening form, so that a pair can be matched.
SIGNS: dict[str, tuple[str, str]] = {
    **{sign: (sign, sign) for sign in "+-,|_;!"},
    **_spelled("*", "*", r"* .* \cdot \times \ast"),
    **_spelled("/", "/", r"/ ./ \div"),
    **_spelled("**", "^", "** ^ .^"),
    **_spelled("(", "(", r"( \{ \lbrace"),
    **_spelled(")", "(", r") \} \rbrace"),
    **_spelled("(", "[", r"[ \lbrack"),
    **_spelled(")", "[", r"] \rbrack"),
    **_spelled("(", "{", "{"),
    **_spelled(")", "{", "}"),
    **_spelled("(", "|", r"\left| \lvert \left\vert"),
    **_spelled(")", "|", r"\right| \rvert \right\vert"),
    **_spelled("(", "⌊", r"⌊ \lfloor"),
    **_spelled(")", "⌊", r"⌋ \rfloor"),
    **_spelled("(", "⌈", r"⌈ \lceil"),
    **_spelled(")", "⌈", r"⌉ \rceil"),
    **_spelled("(", CASES, r"\begin{cases} \begin{dcases}"),
    **_spelled(")", CASES, r"\end{cases} \end{dcases}"),
    **_spelled("|", "|", r"\vert \mid"),
    **_spelled("fraction", r"\frac", r"\frac \dfrac \tfrac \cfrac"),
    **_spelled("binomial", r"\binom", r"\binom \dbinom \tbinom"),
    **_spelled("prime", "'", "' \N{PRIME} \N{RIGHT SINGLE QUOTATION MARK}"),
    "\N{DOUBLE PRIME}": ("prime", "''"),
    "\N{TRIPLE PRIME}": ("prime", "'''"),
    **_spelled("word", "hbar", r"\hbar \hslash ħ \[HBar]"),
    **_spelled("radical", "2", r"\sqrt √"),
    **_spelled("radical", "3", "∛"),
    **_spelled("radical", "4", "∜"),
    **_spelled("maps", "↦", r"\mapsto ↦"),
    **_spelled("integral", "∫", r"\int ∫"),
    **_spelled("word", "conjugate", r"\overline"),
    **_spelled("word", "oo", r"\infty ∞ \[Infinity]"),
    **_spelled("constant", "pi", r"\pi π %pi \[Pi]"),
    **_spelled("constant", "E", r"%e \mathrm{e} \[ExponentialE]"),
    **_spelled("constant", "I", r"%i \mathrm{i} \imath \[ImaginaryI]"),
    **_spelled("upright", "d", r"\mathrm{d} \text{d} \operatorname{d} \dd \[DifferentialD]"),
    **{spelling: ("word", name) for name in GREEK for spelling in (_letter(name), f"\\{name}")},
    **{f"\\[{'Capital' if name[0].isupper() else ''}{name.title()}]": ("word", name) for name in GREEK},
    **{f"\\var{name}": ("word", name) for name in ("epsilon", "theta", "phi", "rho")},
    **_spelled(*SPACE, r"\, \; \: \! ~ \quad \qquad \displaystyle \textstyle \limits \left \right"),
    "\\ ": SPACE,
    **{f"\\{size}{side}": SPACE for size in ("big", "Big", "bigg", "Bigg") for side in ("", "l", "r")},
}

# These have a meaning only in a text that holds `Piecewise` or `cases`. Elsewhere `or` is a product.
LOGIC: dict[str, tuple[str, str]] = {
    **_spelled("comparison", "Lt", r"< \lt"),
    **_spelled("comparison", "Gt", r"> \gt"),
    **_spelled("comparison", "Le", r"<= ≤ \le \leq \leqslant"),
    **_spelled("comparison", "Ge", r">= ≥ \ge \geq \geqslant"),
    **_spelled("comparison", "Ne", r"!= ≠ \ne \neq"),
    **_spelled("comparison", "Eq", "== ="),
    **{name: ("condition", name) for name in CONDITION_NAMES},
    **_spelled("&", "&", "&"),
    **_spelled("And", "and", r"&& and ∧ \land \wedge"),
    **_spelled("Or", "or", r"or \lor \vee"),
    "\N{LOGICAL OR}": ("Or", "or"),
    **_spelled("Not", "not", r"not ¬ \lnot \neg"),
    **_spelled("truth", "True", "True true otherwise else"),
    **_spelled("truth", "False", "False false"),
    **_spelled("if", "if", "if for when"),
    **_spelled("row", "\\\\", "\\\\"),
}
