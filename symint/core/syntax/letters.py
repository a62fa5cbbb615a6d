"""Decides whether a letter before a bracket is a function, as in `J_0(x)`, or a factor, as in `T_0(1 - x)`."""

from collections.abc import Collection, Iterator
from typing import NamedTuple, NoReturn

from symint.core.syntax import names
from symint.core.syntax.letter_functions import FORMULAS
from symint.core.syntax.lexer import reads_whole, tokenize
from symint.core.syntax.notation import PLAIN, Notation
from symint.core.syntax.tokens import SCRIPTS, Token, is_sum, outermost, partners_of
from symint.core.syntax.vocabulary import Vocabulary
from symint.core.syntax.words import Warn, unknown_function
from symint.errors import InputError

_STEMS = frozenset(shape.stem for shape in FORMULAS)
_ALWAYS = ("J_", "Y_", "Gamma", "psi", "psi_", "zeta", "delta")  # these are functions whatever their bracket holds
_OF_ONE_TERM = ("I_", "K_", "H_", "P_", "T_", "U_", "L_", "C_", "E_", "j_", "K", "E")
_POLYNOMIALS = ("H_", "P_", "T_", "U_", "L_")
_NO_SCRIPTS = ("end", "function", "letter", "unknown", "operator", "radical")  # a bracket after one is its own
_RATES = ("Gamma", "delta", "zeta")  # in an exponent, these are as often a rate of decay
_OTHER_FAMILIES = ("B", "D", "N", "Q")  # Bernoulli's, Weber's, Neumann's and Legendre's second
_STEPS = ("theta", "H", "u")
_USUAL_ORDERS = ("n", "m", "l", "ell", "k", "nu", "mu")
_USUAL_FUNCTIONS = ("f", "g", "h", "u", "y", "w", "phi", "chi", "eta", "rho")


class _Use(NamedTuple):
    """A letter with a bracket after it."""

    token: Token
    scripts: list[Token]  # whatever stands between the two
    opening: Token
    inside: list[Token]
    is_raised: bool  # an exponent follows the bracket
    is_in_an_exponent: bool

    @property
    def letter(self) -> str:
        return names.split_subscript(self.token.text)[0]

    @property
    def subscript(self) -> str:
        return names.split_subscript(self.token.text)[1]

    @property
    def has_open_order(self) -> bool:
        """Whether its subscript is no part of a name, as `n + 1` is not."""
        return any(each.kind == "_" for _, each in outermost(self.scripts)) or not reads_whole(self.token.text)

    @property
    def stem(self) -> str:
        return self.letter + "_" * bool(self.subscript or self.has_open_order)

    @property
    def touches(self) -> bool:
        return max(each.end for each in (self.token, *self.scripts)) == self.opening.column

    @property
    def has_several_arguments(self) -> bool:
        kinds = [each.kind for _, each in outermost(self.inside)]
        return bool({",", ";", "middle"} & set(kinds)) or kinds.count("|") % 2 == 1


class LetterMarker:
    def __init__(self, declared: Collection[str], vocabulary: Vocabulary, notation: Notation, warn: Warn) -> None:
        self._variables, self._vocabulary, self._notation, self._warn = ("x", *declared), vocabulary, notation, warn
        self._symbols = {*declared, *vocabulary.symbols}

    def marked(self, tokens: list[Token]) -> Iterator[Token]:
        """Yields the tokens with the kind "letter" for each letter that is a function, and its order after it."""
        uses = dict(_uses(tokens))
        self._alone = {each.text for index, each in enumerate(tokens) if each.kind == "symbol" and index not in uses}
        self._functions = {use.token.text for use in uses.values() if not is_sum(use.inside) and not use.is_raised}
        self._bessel_orders = {use.subscript for use in uses.values() if use.stem in ("J_", "Y_", "I_", "K_")}
        for index, token in enumerate(tokens):
            use = uses.get(index)
            if use and use.letter in self._vocabulary.functions and use.token.text not in self._symbols:
                yield token._replace(kind="unknown")
            elif use and self._is_function(use):
                yield token._replace(kind="letter", text=use.letter)
                yield from _order_of(use)
            else:
                self._require_plain(token)
                yield token

    def _require_plain(self, token: Token) -> None:
        if token.kind != "symbol" or token.text in self._symbols:
            return
        letter, subscript = names.split_subscript(token.text)
        if not reads_whole(token.text):
            raise InputError("syntax", f"the subscript of {token.text} could be a product: shorten it", token.column)
        if letter == "H" and subscript in self._variables and self._notation.is_tex:
            message = f"for the harmonic number {token.text}, write harmonic({subscript}); "
            raise InputError("ambiguous", f"{message}for a symbol, name it in symbols= (--symbols)", token.column)

    def _is_function(self, use: _Use) -> bool:
        token, stem, notation = use.token, use.stem, self._notation
        if token.text in self._symbols or (use.letter in self._vocabulary.symbols and not use.has_open_order):
            return False
        has_terms = is_sum(use.inside)
        if notation.dialect == "mathematica" and notation.is_call and use.opening.text == "(" and not use.touches:
            return False
        is_marked = token.style == "operator" or (token.style in ("upright", "bold") and stem in _STEMS)
        if is_marked or use.has_open_order or use.has_several_arguments or _has_primes(use):
            return stem in _STEMS or self._refuse_unknown(use)
        is_printed_call = notation.is_sympys_tex and use.touches and stem in _ALWAYS
        if token.text in self._alone and (has_terms or use.is_raised) and not (stem in ("J_", "Y_") or is_printed_call):
            return False
        if notation.is_sympys_tex and stem in _STEMS and stem not in ("J_", "Y_"):
            # SymPy sets a blank after a factor and none after a function, and writes out polynomials of known degree.
            if not use.touches and (has_terms or use.is_raised):
                return self._is_a_factor(use)
            if use.touches and not (stem in _POLYNOMIALS and use.subscript.isdigit()) and stem not in ("beta", "gamma"):
                return True
        if stem in _RATES and has_terms and use.is_in_an_exponent and use.opening.end - use.opening.column == 1:
            raise self._in_doubt(use, _example_of(use))
        if stem in _ALWAYS or (stem == "Theta" and notation.is_tex):
            return token.style == "greek" or use.touches or stem in ("J_", "Y_")
        if not has_terms and (stem in _OF_ONE_TERM or (stem in ("W", "W_") and notation.is_tex)):
            return self._is_function_of_one_term(use)
        if has_terms and stem in _OF_ONE_TERM and token.text in self._functions:
            return True
        return self._is_a_factor(use)

    def _is_function_of_one_term(self, use: _Use) -> bool:
        """A bracket of one term may also serve an exponent, as in `T_0 (x/L)^2`."""
        kinds = [each.kind for each in use.inside]
        is_ratio = "/" in kinds or "fraction" in kinds
        may_be_a_power = use.is_raised and is_ratio and kinds.count("symbol") > 1
        has_bessels_order = use.subscript in ("0", *self._bessel_orders) and not use.scripts
        if use.stem in ("H_", "L_") and has_bessels_order and self._notation.is_tex:
            forms = f"{_example_of(use)}, or struve{use.letter.lower()}({use.subscript}, x) for Struve's function"
            raise InputError(
                "ambiguous", f"{use.token.text}(...) has several meanings: write {forms}", use.token.column
            )
        if may_be_a_power or use.token.text in self._alone:
            raise self._in_doubt(use, _example_of(use))
        return True

    def _is_a_factor(self, use: _Use) -> bool:
        """Returns False, unless it raises an error because the letter is too likely to be a function."""
        has_variable = any(each.text in self._variables for each in use.inside if each.kind == "symbol")
        is_alone = use.token.text in self._alone or use.token.kind == "constant"
        is_adjacent = use.touches or (self._notation.is_tex and not self._notation.is_sympys_tex)
        if use.stem in _OF_ONE_TERM and use.subscript in _USUAL_ORDERS and is_adjacent and not is_alone:
            raise self._in_doubt(use, _example_of(use))
        if use.letter in ("beta", "gamma") and use.touches and not (is_sum(use.inside) or use.is_raised or is_alone):
            self._refuse_unknown(use)
        if self._notation.is_pasted and is_adjacent and not is_alone and not use.opening.gap:
            if use.stem in _STEPS and has_variable and (use.touches or use.opening.end - use.opening.column == 1):
                raise self._in_doubt(use, "Heaviside(x)")
            if _looks_called(use, has_variable) or (
                self._notation.dialect == "mathematica" and use.opening.text == "["
            ):
                self._refuse_unknown(use)
        if use.stem == "E" and use.token.kind == "constant" and use.touches and self._notation.is_tex:
            raise self._in_doubt(use, _example_of(use))
        if not is_alone and (use.stem in (*_ALWAYS, *_OF_ONE_TERM) and not (use.touches and not use.scripts)):
            message = f"{use.token.text}(...) was read as a product; for the function, write it as {_example_of(use)}"
            self._warn("ambiguous_product", message)
        return False

    @staticmethod
    def _refuse_unknown(use: _Use) -> NoReturn:
        error = unknown_function(use.token)
        advice = (
            "" if use.has_several_arguments or _has_primes(use) else f"; for a product, write {use.token.text}*(...)"
        )
        raise InputError(error.code, error.message + advice, error.column)

    @staticmethod
    def _in_doubt(use: _Use, example: str) -> InputError:
        name = use.token.text
        message = f"{name}(...) may be a function or a product: write it as {example}, or as {name}*(...)"
        return InputError("ambiguous", message, use.token.column)


def _uses(tokens: list[Token]) -> Iterator[tuple[int, _Use]]:
    partners, exponent_end = partners_of(tokens), 0
    for index, token in enumerate(tokens):
        if token.kind == "**" or token.text == "exp":
            exponent_end = max(exponent_end, partners.get(index + 1, 0))
        is_letter = token.kind == "symbol" or (token.kind == "constant" and token.style != "certain")
        is_script = index > 0 and tokens[index - 1].kind in SCRIPTS and not names.split_subscript(token.text)[1]
        if not is_letter or is_script or (token.kind == "constant" and token.text not in ("E", "I")):
            continue
        start = index + 1
        while tokens[start].kind in (*SCRIPTS, "prime") and tokens[start + 1].kind not in _NO_SCRIPTS:
            script = start if tokens[start].kind == "prime" else max(start + 1, partners.get(start + 1, 0))
            start = script + 1
        if tokens[start].kind == "(" and tokens[start].text in "([" and (stop := partners.get(start)):
            is_raised = tokens[stop + 1].kind in ("**", "!")
            use = _Use(
                token,
                tokens[index + 1 : start],
                tokens[start],
                tokens[start + 1 : stop],
                is_raised,
                index < exponent_end,
            )
            if not (token.kind == "constant" and use.scripts and use.scripts[0].kind == "**" and not _has_power(use)):
                yield index, use


def _has_power(use: _Use) -> bool:
    """Whether a number is its only exponent, as in `E^2(k)`. `E^x (x + 1)` is an exponential."""
    return all(each.kind in ("**", "number", "(", ")") for each in use.scripts)


def _has_primes(use: _Use) -> bool:
    return any(each.kind == "prime" for each in use.scripts)


def _looks_called(use: _Use, has_variable: bool) -> bool:
    """Whether nobody would write a product so: its bracket holds one term, and serves no sign and no exponent.

    `f` and names such as `Q_n` are functions whatever it holds.
    """
    if use.opening.text == "[" or use.opening.style == "curly":
        return False
    if is_sum(use.inside):
        is_family = use.letter in _OTHER_FAMILIES and use.subscript in _USUAL_ORDERS
        return has_variable and use.touches and not use.is_raised and (is_family or use.stem == "f")
    if len(use.inside) == 1:
        return use.inside[0].kind == "symbol" or use.letter in _USUAL_FUNCTIONS
    if use.letter in _USUAL_FUNCTIONS and use.touches:
        return True
    is_like_a_name = use.letter[0].isupper() or bool(use.subscript) or use.token.style == "ornate"
    return has_variable and is_like_a_name and not use.is_raised and use.inside[0].kind != "-"


def _example_of(use: _Use) -> str:
    shape = next((each for each in FORMULAS if each.stem == use.stem and not (each.separators or each.is_bold)), None)
    formula = FORMULAS[shape] if shape else "f(u)"
    return formula.replace("(u, v)", f"({use.subscript or 'n'}, x)").replace("(u", "(x").replace("x**2", "k^2")


def _order_of(use: _Use) -> list[Token]:
    """Returns the tokens of an order that was read as part of the letter's name."""
    if not use.subscript:
        return []
    *tokens, _ = tokenize(use.subscript, notation=PLAIN)
    if not all(each.kind == "number" or (each.kind == "word" and names.is_plain_symbol(each.text)) for each in tokens):
        raise unknown_function(use.token)
    order = [use.token.as_a("symbol" if each.kind == "word" else each.kind, each.text) for each in tokens]
    return [use.token.as_a("_", "_"), use.token.as_a("(", "{"), *order, use.token.as_a(")", "{")]
