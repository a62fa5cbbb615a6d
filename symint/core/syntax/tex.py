"""Turns TeX's tokens into those of what a reader sees: fonts become styles, and braces that do nothing are removed."""

import re
from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple, TypeAlias

from symint.core.expression.limits import MAX_NESTING, too_deep
from symint.core.syntax import dialects, names
from symint.core.syntax.notation import Notation
from symint.core.syntax.tokens import SCRIPTS, Gap, Token, is_enclosed, is_sum, outermost, partners_of
from symint.core.syntax.typography import CASES, MATRIX, ROWS
from symint.errors import InputError

_ARGUMENT_COUNTS = {"fraction": 2, "binomial": 2, "radical": 1, "_": 1, "**": 1}
_LONGEST_NAME = len("arcsinh")
_LABELS = ("max", "min", "eff", "avg", "tot", "out", "ext", "int", "rms", "ref")  # nobody means v_m a x by `v_max`
_IN_A_FONT = {
    ("upright", "d"): ("upright", "d"),
    ("operator", "d"): ("upright", "d"),
    **{(style, "e"): ("constant", "E") for style in ("upright", "operator")},
    **{(style, letter): ("constant", "I") for style in ("upright", "operator") for letter in "ij"},
    ("italic", "i"): ("symbol", "i"),
}


class _Group(NamedTuple):
    opening: Token
    tokens: list[Token]
    closing: Token
    is_font: bool = False  # the braces belong to a command such as \mathrm or \boxed

    @property
    def braced(self) -> list[Token]:
        return [self.opening, *self.tokens, self.closing]

    @property
    def unbraced(self) -> list[Token]:
        """Returns its tokens, widened so that they touch whatever the braces touched."""
        tokens = list(self.tokens)
        if tokens:
            tokens[0] = tokens[0]._replace(column=self.opening.column, gap=max(tokens[0].gap, self.opening.gap))
            tokens[-1] = tokens[-1]._replace(end=self.closing.end)
        return tokens


_Item: TypeAlias = Token | _Group


def as_read(tokens: list[Token], notation: Notation) -> list[Token]:
    levels: list[list[_Item]] = [[]]
    for token in _with_whole_numbers(
        _with_whole_names(_with_bare_numerators(_with_arrays_named(tokens)), notation), notation
    ):
        if token[:2] == ("(", "{"):
            levels.append([token])
            if len(levels) > 2 * MAX_NESTING:
                raise too_deep(token.column)
        elif token[:2] == (")", "{") and len(levels) > 1:
            opening, *items = levels.pop()
            levels[-1].append(_Group(_first(opening), _flattened(items), token))
        else:
            levels[-1].append(token)
    if len(levels) > 1:
        raise InputError("syntax", "this '{' is never closed", _first(levels[-1][0]).column)
    _require_one_font(tokens := _flattened(levels[0]))
    return _with_whole_inverses(tokens)


def _first(item: _Item) -> Token:
    return item.opening if isinstance(item, _Group) else item


def _kind(item: _Item | None) -> str:
    return "" if item is None else "group" if isinstance(item, _Group) else item.kind


def _grouped(tokens: list[Token], start: Token, is_font: bool = False) -> _Group:
    """Returns a group of the tokens, as if braces stood around them from `start` on."""
    end = max(each.end for each in (start, *tokens))
    return _Group(start.as_a("(", "{"), tokens, Token(")", "{", end, end), is_font)


def _with_arrays_named(tokens: list[Token]) -> list[Token]:
    """An array after a lone curly bracket holds cases. In round brackets, a column of two is a binomial coefficient."""
    partners, tokens, dropped = partners_of(tokens), list(tokens), set[int]()
    for start, stop in partners.items():
        if start > stop or tokens[start].text not in (ROWS, MATRIX):
            continue
        before, after = tokens[start - 1 : start], tokens[stop + 1 : stop + 2]
        parts = [(start + 1 + index, each.kind) for index, each in outermost(tokens[start + 1 : stop])]
        breaks = [(index, kind) for index, kind in parts if kind in ("row", "&", ",") and index < stop - 1]
        if before and after and before[0].style == "curly" and after[0].kind == "unseen bracket":
            tokens[start], tokens[stop] = tokens[start].as_a("(", CASES), tokens[stop].as_a(")", CASES)
            dropped.add(start - 1)
        elif [kind for _, kind in breaks] == ["row"] and (
            tokens[start].text == MATRIX or [each[:2] for each in before + after] == [("(", "("), (")", "(")]
        ):
            tokens[start], tokens[stop] = tokens[start].as_a("(", "{"), tokens[stop].as_a(")", "{")
            tokens[breaks[0][0]] = tokens[breaks[0][0]].as_a("infix", "binomial")
    return [each for index, each in enumerate(tokens) if index not in dropped and each.kind != "unseen bracket"]


def _with_bare_numerators(tokens: list[Token]) -> list[Token]:
    r"""Splits the `x2` of `\frac x2`, which is two arguments and no name."""
    split: list[Token] = []
    for token in tokens:
        is_first = bool(split) and _ARGUMENT_COUNTS.get(split[-1].kind) == 2
        split += _first_character(token) if is_first and token.text[1:2].isdigit() else [token]
    return split


def _with_whole_names(tokens: list[Token], notation: Notation) -> list[Token]:
    """Joins the letters of a function's name that an OCR tool has set apart, as in `l n(1 + x)`."""
    joined, index = list[Token](), 0
    while index < len(tokens):
        run = list(takewhile(_is_a_lone_letter, tokens[index : index + _LONGEST_NAME]))
        while len(run) > 1 and not names.function_named("".join(each.text for each in run)):
            run.pop()
        after = tokens[index + len(run) : index + len(run) + 1]
        is_called = len(run) > 1 and bool(after) and after[0].text == "(" and run[-1].touches(after[0])
        is_script = bool(joined) and joined[-1].kind in _ARGUMENT_COUNTS
        if len(run) > 1 and (notation.is_spaced_out or is_called) and not is_script:
            joined.append(run[0]._replace(text="".join(each.text for each in run), end=run[-1].end))
            index += len(run)
        else:
            joined.append(tokens[index])
            index += 1
    return joined


def _is_a_lone_letter(token: Token) -> bool:
    return token.kind == "word" and len(token.text) == 1 and not token.gap


def _with_whole_inverses(tokens: list[Token]) -> list[Token]:
    r"""Joins `arc` to the name after it, as in `\mathrm{arc}\sin`."""
    joined: list[Token] = []
    for token in tokens:
        if joined and joined[-1].text == "arc" and dialects.is_typeset_function(f"arc{token.text}"):
            token = joined.pop()._replace(text=f"arc{token.text}", end=token.end, style="operator")
        joined.append(token)
    return joined


def _with_whole_numbers(tokens: list[Token], notation: Notation) -> list[Token]:
    r"""Joins `1\,000`, and the digits and points that an OCR tool has set apart."""
    joined: list[Token] = []
    for token in tokens:
        last = joined[-1] if joined else token
        is_script = len(joined) > 1 and joined[-2].kind in _ARGUMENT_COUNTS
        if token.text == "conjugate" and last.kind == "number" and "." in last.text and last.touches(token):
            raise InputError("syntax", "write a repeating decimal as a fraction", token.column)
        if joined and last.kind == "number" and not is_script and re.fullmatch(r"[0-9]+\.?[0-9]*", last.text):
            is_thousands = token.gap is Gap.THIN and re.fullmatch(r"[0-9]{3}(?:\.[0-9]+)?", token.text)
            goes_on = notation.is_spaced_out and not token.gap and re.fullmatch(r"[0-9.]", token.text)
            if (is_thousands or goes_on) and (last.text + token.text).count(".") < 2:
                joined[-1] = last._replace(text=last.text + token.text, end=token.end)
                continue
        joined.append(token)
    return joined


def _flattened(items: list[_Item]) -> list[Token]:
    """Returns the tokens of one group, whose inner groups have been read already."""
    for index, item in enumerate(items):
        if isinstance(item, Token) and item.kind == "infix":
            above, below = (_grouped(_flattened_side(side, item), item) for side in (items[:index], items[index + 1 :]))
            return [item.as_a(item.text, r"\frac"), *above.braced, *below.braced]
    return list(_without_braces(_with_scripts(_with_fonts(items))))


def _flattened_side(items: list[_Item], infix: Token) -> list[Token]:
    if any(_kind(item) in ("infix", "integral") for item in items):
        raise InputError("ambiguous", r"it is not clear what this divides: write \frac{a}{b}", infix.column)
    return _flattened(items)


def _with_fonts(items: list[_Item]) -> list[_Item]:
    """Goes from right to left, so that a command finds its argument complete."""
    done: list[_Item] = []  # the next item is last
    for item in reversed(items):
        if isinstance(item, _Group) or item.kind not in ("font", "switch", "stack"):
            done.append(item)
        elif item.kind == "switch":
            letters: list[Token] = []
            while done and isinstance(word := done[-1], Token) and word.kind == "word" and not word.style:
                letters.append(word)
                done.pop()
            done += _in_font(letters, item.text)[::-1]
        elif len(done) < (2 if item.kind == "stack" else 1):
            raise InputError("syntax", "this command needs an argument", item.column)
        elif item.kind == "stack":
            script, base = _argument(done), _argument(done)
            if not base or base[0].kind != "integral":
                raise InputError("syntax", "only an integral sign may have something set over or under it", item.column)
            done.append(_grouped([*base, item.as_a(item.text, item.text), *_grouped(script, item).braced], item, True))
        else:
            end = done[-1].closing.end if isinstance(done[-1], _Group) else 0
            group = _grouped(_in_font(_argument(done), item.text), item, is_font=True)
            done.append(group._replace(closing=group.closing._replace(end=max(end, group.closing.end))))
    return done[::-1]


def _argument(coming: list[_Item]) -> list[Token]:
    """Takes a command's argument, which is a group or else one character or command."""
    if isinstance(item := coming.pop(), _Group):
        return item.tokens
    first, *rest = _first_character(item)
    coming += rest[::-1]
    return [first]


def _first_character(token: Token) -> list[Token]:
    """Splits the first letter off a word that was typed letter by letter, unless the word is a known name."""
    word = token.text
    is_name = word in names.LETTERS or word in names.CONSTANTS or word in names.NOT_FINITE or names.function_named(word)
    if token.kind != "word" or token.style or len(word) == 1 or is_name:
        return [token]
    first, rest = token.cut(1)
    if not (count := len(rest.text) - len(rest.text.lstrip("0123456789"))):
        return [first, rest]
    digits, rest = rest.cut(count)
    return [first, digits._replace(kind="number"), *([rest] if rest.text else [])]


def _in_font(tokens: list[Token], style: str) -> list[Token]:
    r"""Only a name takes a style. Its letters may be set apart, as in `\operatorname{arc\,sin}`."""
    if not style or not tokens:
        return tokens
    if len(tokens) > 1 and all(each.kind in ("word", "number") for each in tokens):
        name = "".join(each.text for each in tokens)
        if style == "operator" or dialects.is_typeset_function(name):
            tokens = [tokens[0]._replace(kind="word", text=name, end=tokens[-1].end, style="")]
    first, *others = tokens
    is_name = not others or others[0].kind in (*SCRIPTS, "prime", "(") or first.text == "d"
    if first.kind != "word" or not is_name or first.style == "greek" or (first.style and style != "operator"):
        return tokens
    if meaning := _IN_A_FONT.get((style, first.text)):
        return [first.as_a(*meaning)._replace(style="certain"), *others]
    return [first._replace(style=style), *others]


def _with_scripts(items: list[_Item]) -> list[_Item]:
    """Gives each `^` and `_` one token, as TeX does, and puts a subscript directly after what it belongs to."""
    done: list[_Item] = []
    coming, base = items[::-1], -1
    while coming:
        mark = coming.pop()
        if isinstance(mark, _Group) or mark.kind not in SCRIPTS or not coming:
            is_unseen = isinstance(mark, _Group) and not mark.tokens
            base = base if _kind(mark) == "prime" or is_unseen else len(done)
            done.append(mark)
            continue
        owner = done[base] if base >= 0 else None
        script = coming.pop()
        if isinstance(script, Token):
            script, *rest = _one_token(script, mark, owner, _kind(coming[-1] if coming else None))
            coming += rest[::-1]
        is_whole = _kind(script) not in (*_ARGUMENT_COUNTS, "(", "+", "-")
        if mark.kind == "_" and is_whole and _kind(owner) != "integral" and base >= 0:
            done[base + 1 : base + 1] = [mark, script]
        else:
            done += mark, script
            base = base if is_whole or _kind(owner) == "integral" else len(done) - 1
    return done


def _one_token(script: Token, mark: Token, owner: _Item | None, following: str) -> list[Token]:
    """Returns the script's own token, and any that TeX would set after it.

    Digits stay together where nobody means TeX's reading, as in `x^10`, `x^12` and `a_12`.
    """
    if script.kind != "number":
        return [script] if mark.kind == "_" and script.text in _LABELS else _first_character(script)
    name = owner.tokens[0] if isinstance(owner, _Group) and len(owner.tokens) == 1 else owner
    if _kind(name) == "integral":
        return [script._replace(style="one token")]  # the reader of limits decides, by what follows
    if len(script.text) == 1 or not script.text.isdigit() or script.text[1] == "0":
        return [script]
    if following == "**" == mark.kind or (isinstance(name, Token) and dialects.is_typeset_function(name.text)):
        return list(script.cut(1))
    if mark.kind == "_" or script.text[0] == "1":
        return [script]
    message = f"TeX raises only the first digit here: write ^{{{script.text}}}, or ^{{{script.text[0]}}} \\cdot "
    raise InputError("ambiguous", message + script.text[1:], script.column)


def _without_braces(items: list[_Item]) -> Iterator[Token]:
    """Yields the tokens with braces only where they group, and with each name joined to its subscript."""
    tokens: list[Token] = []
    wanted, after_function = 0, False  # how many arguments the last command still needs
    is_index = False  # whether the items are those between the square brackets after a radical sign
    for index, item in enumerate(items):
        if isinstance(item, Token):
            opens_index = item[:2] == ("(", "[") and bool(tokens) and tokens[-1].kind == "radical"
            tokens.append(item)
            if is_index and item[:2] == (")", "["):
                is_index, wanted = False, 1
            elif opens_index:
                is_index, wanted = True, 0
            elif item.kind in _ARGUMENT_COUNTS or wanted:
                wanted = max(wanted - 1, 0) + _ARGUMENT_COUNTS.get(item.kind, 0)
            elif item.kind != "prime":
                after_function = item.kind == "word" and bool(names.function_named(item.text))
            continue
        is_raised = index + 1 < len(items) and _kind(items[index + 1]) == "**"
        if wanted:
            tokens += item.braced
        elif is_enclosed(item.tokens, "([|⌊⌈"):
            opening, *others = item.unbraced
            tokens += opening._replace(style=opening.style or "braced"), *others
        else:
            is_operand = after_function or (index > 0 and _kind(items[index - 1]) == "/")
            tokens += item.unbraced if _is_idle(item, is_operand, is_raised) else item.braced
        if not wanted:
            after_function = len(item.tokens) > 0 and _is_bare_function(item.tokens)
        wanted = max(wanted - 1, 0)
    yield from _with_subscripts(tokens)


def _is_bare_function(tokens: list[Token]) -> bool:
    return _is_one_name(tokens) and bool(names.function_named(tokens[0].text))


def _is_one_name(tokens: list[Token]) -> bool:
    r"""Whether the tokens are a name with its scripts and primes, such as `\sin^2`."""
    marks = [each.kind for _, each in outermost(tokens[1:]) if each.kind not in ("prime", ")")]
    is_name = tokens[0].kind in ("word", "symbol", "upright", "letter", "constant")
    return is_name and len(marks) % 2 == 0 and all(kind in SCRIPTS for kind in marks[::2])


def _is_idle(group: _Group, is_operand: bool, is_raised: bool) -> bool:
    """Whether a group that is no command's argument reads the same without its braces."""
    tokens = group.tokens
    if not tokens or any(each.kind in ("integral", "comparison", "if", "truth") for _, each in outermost(tokens)):
        return True
    if is_raised and any(each.kind == "**" for each in tokens):
        return False
    if is_operand:  # of a function or a division
        return _is_bare_function(tokens) or (
            _is_one_name(tokens) and names.is_plain_symbol(tokens[0].text) and group.is_font
        )
    is_differential = tokens[0].text == "d" and len(tokens) == 2
    return _is_one_name(tokens) or is_differential or (group.is_font and not is_sum(tokens) and not is_raised)


def _with_subscripts(tokens: list[Token]) -> Iterator[Token]:
    partners, index = partners_of(tokens), 0
    while index < len(tokens):
        token, index = tokens[index], index + 1
        is_script = index > 1 and tokens[index - 2].kind in SCRIPTS
        if token.kind == "word" and not is_script and index + 1 < len(tokens) and tokens[index].kind == "_":
            stop = max(index + 1, partners.get(index + 1, 0) if tokens[index + 1].text == "{" else 0) + 1
            if name := _subscripted(token, [each for each in tokens[index + 1 : stop] if each.text != "{"]):
                token, index = token._replace(text=name, end=tokens[stop - 1].end), stop
        yield token


def _subscripted(stem: Token, below: list[Token]) -> str | None:
    r"""Returns the one name that a word and its subscript make, such as `x_0`, or `atan2` for SymPy's `atan_{2}`."""
    if not names.takes_subscript(stem.text) or not all(re.fullmatch(r"\w+", each.text) for each in below):
        return None
    if not below or any(each.kind not in ("word", "number", "symbol", "upright", "_") for each in below):
        return None
    subscript = "".join(each.text for each in below)
    is_function = stem.style == "operator" and len(stem.text) > 1 and names.function_called(stem.text + subscript)
    return stem.text + subscript if is_function else f"{stem.text}_{subscript}"


def _require_one_font(tokens: list[Token]) -> None:
    ornate = {each.text: each for each in tokens if each.style == "ornate"}
    for token in tokens:
        if token.text in ornate and token.kind == "word" and token.style != "ornate":
            message = f"{token.text} stands in two fonts, which would be one symbol: use another letter for one of them"
            raise InputError("ambiguous", message, token.column)
