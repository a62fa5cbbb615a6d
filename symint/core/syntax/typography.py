"""What Unicode's characters and LaTeX's commands stand for, as the kind, text and style of a token."""

import unicodedata
from functools import lru_cache

from symint.core.expression.functions import CONDITION_NAMES
from symint.core.syntax.names import GREEK
from symint.core.syntax.tokens import Gap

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
    "'": "\N{LEFT SINGLE QUOTATION MARK}",
    " ": "\N{ZERO WIDTH SPACE}\N{ZERO WIDTH NO-BREAK SPACE}\N{WORD JOINER}\N{FUNCTION APPLICATION}\N{INVISIBLE TIMES}",
}
_PLAIN = {character: plain for plain, characters in _LOOKALIKES.items() for character in characters}


def flatten(text: str) -> str:
    """Replaces typeset signs and styled letters with those that are typed. Each character keeps its column."""
    return text if text.isascii() else "".join(map(_flatten, text))


@lru_cache(maxsize=1024)
def _flatten(character: str) -> str:
    if character in _PLAIN or character in SIGNS:
        return _PLAIN.get(character, character)
    plain = unicodedata.normalize("NFKC", character)
    # Unicode would also make a raised or a circled 2 into a plain one.
    is_styled = unicodedata.decomposition(character).startswith(("<font>", "<wide>", "<compat>"))
    return plain if is_styled and len(plain) == 1 else character


def _letter(name: str) -> str:
    case = "CAPITAL" if name[0].isupper() else "SMALL"
    return unicodedata.lookup(f"GREEK {case} LETTER {name.upper().replace('LAMBDA', 'LAMDA')}")


def _spelled(kind: str, text: str, spellings: str, style: str = "") -> dict[str, tuple[str, str, str]]:
    return dict.fromkeys(spellings.split(), (kind, text, style))


CASES, ROWS, MATRIX = r"\begin{cases}", r"\begin{array}", r"\begin{pmatrix}"
VARIANTS = ("epsilon", "theta", "phi", "rho", "kappa", "sigma")  # each has a second form, such as \varphi
NOT_A_NUMBER = "a condition is not a number; for 1 where it holds, write Piecewise((1, x > 0), (0, True))"

_ROWS = (
    "equation align aligned alignat gather gathered multline split eqnarray displaymath math array matrix smallmatrix"
)
ENVIRONMENTS = dict.fromkeys(_ROWS.split(), ROWS) | {"cases": CASES, "dcases": CASES, "pmatrix": MATRIX}

_UNSEEN = r"""
    \! \displaystyle \textstyle \scriptstyle \scriptscriptstyle \limits \nolimits \left \right \mleft \mright \tiny
    \scriptsize \footnotesize \small \normalsize \large \Large \LARGE \huge \Huge \nonumber \notag \mathstrut \strut
    \negthinspace \negmedspace \negthickspace \allowbreak \nobreak \relax \boldmath \centering \hfill \/ \forall ∀
"""
GAPS = {
    **dict.fromkeys(_UNSEEN.split(), Gap.NONE),
    **{f"\\{size}{side}": Gap.NONE for size in ("big", "Big", "bigg", "Bigg") for side in ("", "l", "r", "m")},
    **dict.fromkeys(r"\, \; \: \> ~ \thinspace \medspace \thickspace \enspace \enskip \space".split(), Gap.THIN),  # noqa: SIM905
    **dict.fromkeys(("\\ ", "\\\n", "\\\t"), Gap.THIN),
    **dict.fromkeys((r"\quad", r"\qquad"), Gap.WIDE),
}

# A bracket's text is its opening form, so that a pair can be matched.
SIGNS: dict[str, tuple[str, str, str]] = {
    **{sign: (sign, sign, "") for sign in (*'+-,|_;!.:?@&"', "..", "::", "//")},
    **_spelled("*", "*", r"* .* \cdot \times \ast \cdotp \centerdot \bullet \[Times]"),
    **_spelled("/", "/", r"/ ./ \div \slash"),
    **_spelled("**", "^", "** ^ .^"),
    **_spelled("_", "_", r"\_"),
    **_spelled("mod", "mod", r"\bmod \mod"),
    **_spelled("(", "(", r"( \lparen"),
    **_spelled(")", "(", r") \rparen"),
    **_spelled("(", "(", r"\{ \lbrace", "curly"),
    **_spelled(")", "(", r"\} \rbrace", "curly"),
    **_spelled("(", "[", r"[ \lbrack"),
    **_spelled(")", "[", r"] \rbrack"),
    **_spelled("(", "{", "{"),
    **_spelled(")", "{", "}"),
    **_spelled("(", "|", r"\left| \mleft| \lvert \left\vert \left\| \left\Vert \lVert"),
    **_spelled(")", "|", r"\right| \mright| \rvert \right\vert \right\| \right\Vert \rVert"),
    **_spelled("unseen bracket", ".", r"\right. \mright."),
    **_spelled("(", "⌊", r"⌊ \lfloor"),
    **_spelled(")", "⌊", r"⌋ \rfloor"),
    **_spelled("(", "⌈", r"⌈ \lceil"),
    **_spelled(")", "⌈", r"⌉ \rceil"),
    **_spelled("|", "|", r"\vert \mid \| \Vert"),
    **_spelled("middle", "|", r"\middle| \middle\vert"),
    **_spelled("row", "\\\\", r"\\ \cr \newline \atop"),
    **_spelled("delimiter", "$", r"$ $$ \( \) \[ \] `"),
    **_spelled("fraction", r"\frac", r"\frac \dfrac \tfrac \cfrac \nicefrac \sfrac"),
    **_spelled("binomial", r"\binom", r"\binom \dbinom \tbinom"),
    **_spelled("infix", "fraction", r"\over"),
    **_spelled("infix", "binomial", r"\choose"),
    **_spelled("stack", "_", r"\underset"),
    **_spelled("stack", "**", r"\overset \stackrel"),
    **_spelled("prime", "'", "' \\prime \N{PRIME} \N{RIGHT SINGLE QUOTATION MARK}"),
    **_spelled("prime", "''", "\N{DOUBLE PRIME}"),
    **_spelled("prime", "'" * 3, "\N{TRIPLE PRIME}"),
    **_spelled("radical", "2", r"\sqrt \surd √"),
    **_spelled("radical", "3", "∛"),
    **_spelled("radical", "4", "∜"),
    **_spelled("maps", "↦", r"\mapsto ↦"),
    **_spelled("arrow", "->", r"-> :> → \[Rule]"),
    **_spelled("dots", "...", r"... … \dots \ldots \cdots \dotsc"),
    **_spelled("slot", "#", "# #1"),
    **_spelled("integral", "∫", r"\int \intop \smallint ∫ \[Integral]"),
    **_spelled("summation", "∑", r"\sum ∑"),
    **_spelled("integral", "∫∫", r"\iint ∬"),
    **_spelled("integral", "∫∫∫", r"\iiint ∭"),
    **_spelled("integral", "∫", r"\fint \dashint \pvint ⨍", "principal value"),
    **_spelled("upright", "d", r"\d \dd \ud \rd \dif \diff \differential \differentialD \[DifferentialD] ⅆ"),
    **{f"\\d{letter}": ("word", f"d{letter}", "upright") for letter in "xyztu"},
    **_spelled("word", "oo", r"\infty \infin ∞ \[Infinity]", "greek"),
    **_spelled("word", "conjugate", r"\overline", "operator"),
    **_spelled("word", "re", r"\Re ℜ", "operator"),
    **_spelled("word", "im", r"\Im ℑ", "operator"),
    **_spelled("constant", "pi", r"\pi \uppi π %pi \[Pi]"),
    **_spelled("constant", "E", r"%e \e \ee \exponentialE \[ExponentialE] ⅇ", "certain"),
    **_spelled("constant", "I", r"%i \imath \jmath \ii \imaginaryI \[ImaginaryI]", "certain"),
    **_spelled("constant", "EulerGamma", "%gamma"),
    **_spelled("constant", "Catalan", "%catalan"),
    **_spelled("constant", "GoldenRatio", "%phi"),
    **_spelled("letter", "Pi", r"\Pi Π"),
    **_spelled("word", "hbar", r"\hbar \hslash ħ ℏ \[HBar]", "greek"),
    **_spelled("word", "ell", r"\ell ℓ \[ScriptL]", "greek"),
    **{each: ("word", name, "greek") for name in GREEK for each in (_letter(name), f"\\{name}", f"\\up{name}")},
    **{f"\\[{'Capital' if name[0].isupper() else ''}{name.title()}]": ("word", name, "greek") for name in GREEK},
    **{f"\\var{name}": ("word", name, "greek") for name in GREEK if name in VARIANTS or name[0].isupper()},
    **{f"\\[Curly{name.title()}]": ("word", name, "greek") for name in VARIANTS},
    **{sign: ("word", unicodedata.normalize("NFKC", sign), "double") for sign in "ℂℕℝℤ"},
    **_spelled("comparison", "Lt", r"< \lt"),
    **_spelled("comparison", "Gt", r"> \gt"),
    **_spelled("comparison", "Le", r"<= ≤ ⩽ ≦ \le \leq \leqq \leqslant \[LessEqual]"),
    **_spelled("comparison", "Ge", r">= ≥ ⩾ ≧ \ge \geq \geqq \geqslant \[GreaterEqual]"),
    **_spelled("comparison", "Ne", r"!= ~= <> ≠ \ne \neq \[NotEqual]"),
    **_spelled("comparison", "Eq", r"== = := \coloneqq \equiv \[Equal]"),
    **_spelled("member", "∈", r"∈ \in \[Element]"),
    **_spelled("And", "and", r"&& ∧ \land \wedge"),
    **_spelled("Or", "or", "\\lor \\vee \N{LOGICAL OR}"),
    **_spelled("Not", "not", r"~ ¬ \lnot \neg"),
    # A font command takes an argument, and a switch applies to what follows it.
    **_spelled(
        "font", "upright", r"\mathrm \mathsf \mathtt \mathup \text \textrm \textsf \textup \textnormal \mbox \hbox"
    ),
    **_spelled("font", "italic", r"\mathit \mathnormal \textit"),
    **_spelled("font", "bold", r"\mathbf \textbf \boldsymbol \bm \pmb \bold \symbf"),
    **_spelled("font", "operator", r"\operatorname \operatorname*"),
    **_spelled("font", "ornate", r"\mathcal \mathscr \mathfrak"),
    **_spelled("font", "double", r"\mathbb \Bbb"),
    **_spelled("font", "", r"\boxed \fbox \mathop \mathord \mathinner \smash \ensuremath"),
    **_spelled("switch", "upright", r"\rm \sf \tt"),
    **_spelled("switch", "italic", r"\it \sl"),
    **_spelled("switch", "bold", r"\bf"),
    **_spelled("switch", "ornate", r"\cal"),
}

# These words have a meaning only in a text that holds `Piecewise` or `cases`. Elsewhere `or` is a product.
LOGIC_WORDS: dict[str, tuple[str, str]] = {
    **{name: ("condition", name) for name in CONDITION_NAMES},
    **{name.lower(): (name, name.lower()) for name in ("And", "Or", "Not")},
    **dict.fromkeys(("True", "true", "otherwise", "else"), ("truth", "True")),
    **dict.fromkeys(("False", "false"), ("truth", "False")),
    **dict.fromkeys(("if", "for", "when"), ("if", "if")),
}

_REFUSALS = {
    r"\prod ∏": "symint takes no products; write their factors out",
    r"\lim": "symint takes no limits; for an improper integral, give oo as a limit of integration",
    r"\oint ∮": "symint takes no contour integrals; write the contour with a real variable",
    r"\partial ∂": "write derivatives as f'(x) or Derivative(f(x), x), and a differential as dx",
    r"\pm \mp ± ∓": "give one sign at a time",
    r"° \circ \degree": "angles are in radians",
    r"\bar \hat \tilde \vec \dot \ddot \widehat \widetilde": "write a name such as x_1, or conjugate(x), in its place",
    r"\approx ≈": "give the expression alone",
}


def refusal_of(written: str) -> str:
    """Returns the message for a character or a command that has no meaning here."""
    what = f"unknown command {written}" if len(written) > 1 else f"unexpected character {written!r}"
    advice = (f": {advice}" for spellings, advice in _REFUSALS.items() if written in spellings.split())
    return what + next(advice, "")
