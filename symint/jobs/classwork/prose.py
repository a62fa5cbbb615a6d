"""Takes the integral out of a question in words, such as "2) Find the integral of sin(x)^2 from 0 to pi (3 pts)".

Only what `phrases` lists is understood. Any other word refuses the question, since it may change it.
"""

import re
from collections.abc import Callable
from itertools import accumulate
from typing import NamedTuple

from symint.core.expression.limits import MAX_CHARACTERS, too_long
from symint.core.syntax import names
from symint.core.syntax.answers.decimals import Precision
from symint.core.syntax.parser import Whole, parse_whole
from symint.core.syntax.vocabulary import Vocabulary
from symint.errors import InputError, Notice
from symint.jobs.classwork import phrases
from symint.jobs.classwork.markup import without_html
from symint.jobs.spreadsheets.labels import label_of
from symint.reasoning.assumptions.statements import parse_relations

# Typeset apostrophes, spaces without width, and the wide signs of East Asian keyboards.
_TYPESET = str.maketrans(
    {"\u2019": "'", "\u200b": None, "\ufeff": None} | {chr(0xFEE0 + code): chr(code) for code in range(33, 127)}
)
_USUAL_VARIABLES = {"t", "u", "v", "w", "y", "z", "theta"}
_DELIMITERS = re.compile(r"\$\$?|(?<!\\)\\[()\[\]]|\[/?(?:math|tex|latex)\]|`|\\displaystyle|\\q?quad\b")
_ADJACENT_FORMULAS = re.compile(r"\\[)\]]\s*\\[(\[]|[^\s$]\$+\s+\$+[^\s$]")
_FORMULAS_ON_TWO_LINES = re.compile(
    r"(?:\b[a-z]|[0-9)])[ \t]*\r?\n\s*(?:[a-z]\b(?![.)])|\([a-z][^a-z)]|(?:sin|cos|tan|ln|log)\b)"
)
_UNKNOWN_FUNCTION = re.compile(r"(?<![\w\\])([fghFG])'*\([a-z]\)")
_WORDS_IN_LATEX = re.compile(r"\\(?:text|textrm|mbox)\s*\{(\s[^{}]*|[^{}]*\s|where|for|if|from|to)\}")
_WORD = re.compile(r"(?:^|(?<=[\s,;:.]))[^\W\d_²³¹¼-¾\u2070-\u209f]{2,}(?=$|[\s,;:.?!])")
_NAMES_AN_INTEGRAL = phrases.phrase(rf"{phrases.SIGN}|\b(?:{phrases.INTEGRAL}s?|integrate)\b|\bint[(\[_]")
_ASKS_ABOUT = phrases.phrase(
    r"(?:which|how|why|did|do|is|was|were|have|can|explain|describe|rate|what (?:method|did|was))\b"
)
_MATHEMATICS = re.compile(r"[∫∬\\^²³√]|\b[xt]\b|\w\(|[0-9][xt]|<(?:img|math)")
_IS_PROSE = phrases.phrase(
    rf"\b(?:{phrases.VERB}|differentiate|derivative|area|volume|where|respect|assum\w+|the|of)\b|</\w+>"
)


class Task(NamedTuple):
    """An integral that was set. `text` is what the parser is given, with any limits that the question states."""

    text: str
    variable: str | None = None
    assume: tuple[str, ...] = ()
    fault: str | None = None  # why it cannot be marked
    limits: tuple[str, str] | None = None  # from the columns beside it
    points: float | None = None
    lacks_limits: bool = False  # whether it asks for a definite integral, and its text has no limits
    precision: Precision | None = None  # that it asks of the value

    def __str__(self) -> str:
        limits = " from {} to {}".format(*self.limits) if self.limits else ""
        variable = f" with respect to {self.variable}" if self.variable else ""
        digits = f", to {self.precision}" if self.precision and self.precision.kind != "exact" else ""
        return f"{self.text}{limits}{variable}{', where ' * bool(self.assume)}{' and '.join(self.assume)}{digits}"


def names_an_integral(text: str) -> bool:
    return _NAMES_AN_INTEGRAL.search(text) is not None


def asks_to_integrate(text: str) -> bool:
    """Whether a question that names an integral asks for it, and not for an opinion or an explanation."""
    text = split_label(text)[1]
    return not _ASKS_ABOUT.match(text) and bool(_MATHEMATICS.search(text) or re.match(r"(?i)integrate\b", text))


def is_prose(text: str) -> bool:
    return _IS_PROSE.search(text) is not None


def split_label(text: str) -> tuple[str | None, str]:
    """Returns the label that starts a question, if there is one, and the rest."""
    for pattern in phrases.LABELS:
        if match := pattern.match(text):
            return label_of(match["label"]), text[match.end() :]
    return None, text


def read_task(question: str, vocabulary: Vocabulary, as_meant: Callable[[str], str]) -> Task:
    """Returns the integral that a question sets, or its fault. `as_meant` settles the decimal commas of a formula."""
    try:
        return _Question(question, vocabulary, as_meant).task()
    except InputError as error:
        return Task(question, fault=f"the question cannot be read: {error.message}")


def _refusal(reason: str) -> InputError:
    return InputError("bad_row", f"{reason}; write the integral alone, here or in a file for --key")


class _Question:
    """Each step takes the phrases that it understands out of `_text`, until only the mathematics is left."""

    def __init__(self, text: str, vocabulary: Vocabulary, as_meant: Callable[[str], str]) -> None:
        if len(text) > MAX_CHARACTERS:
            raise too_long()
        self._vocabulary, self._as_meant, self._variables = vocabulary, as_meant, set[str]()
        self._has_instruction = False
        self._constants: list[str] = []  # the letters that the question calls constants
        text = without_html(text).translate(_TYPESET)
        if _ADJACENT_FORMULAS.search(text) or _FORMULAS_ON_TWO_LINES.search(text):
            raise _refusal("it has two formulas side by side")
        self._text = " ".join(_DELIMITERS.sub(" ", _WORDS_IN_LATEX.sub(r" \1 ", text)).split())

    def task(self) -> Task:
        if (
            self._text.isupper()
            and re.search(r"(?<![A-Z])[XT](?![A-Z])", self._text)
            and re.search("[A-Z]{5}", self._text)
        ):
            raise _refusal("it is all in capitals, and X is another symbol than x")
        points = self._cut(*phrases.POINTS)
        self._text = split_label(split_label(self._text)[1])[1]  # A part has a label of its own, as in "1. a)".
        self._text = re.sub(
            rf"^[-\u2013\u2014] (?={phrases.OPENING}|{phrases.SIGN})", "", self._text, flags=re.IGNORECASE
        )
        worth = float(points["points"].replace(",", ".")) if points else None
        if _is_a_call(self._text):
            self._parse(text := self._as_meant(self._text))
            return Task(text, points=worth)
        if re.match(r"(?i)simplify\b", self._text) and not names_an_integral(self._text):
            raise _refusal("it does not ask for an integral")
        if not re.match(r"(?i)let\b", self._text) and (substitution := self._cut(*phrases.SUBSTITUTIONS)):
            self._check_substitution(substitution)
        precision = self._precision()
        while self._cut(phrases.ADVICE):
            pass
        if (hint := self._cut(phrases.HINT)) and phrases.CHANGES_THE_PROBLEM.search(hint[0]):
            raise _refusal("its hint may change the problem")
        if variable := self._cut(phrases.VARIABLE):
            self._variables.add(variable["variable"])
        is_principal = self._cut(phrases.PRINCIPAL_VALUE)
        limits, assume = self._limits(), self._assumptions()
        kind = self._instruction()
        text = self._as_meant(self._mathematics()) + limits
        if is_principal:
            text = f"PV {text}" if names_an_integral(text) else f"PV ∫ {text}"
        whole = self._parse(text)
        has_limits = bool(whole.limits)
        is_plainly_indefinite = kind == "indefinite" or re.search(phrases.SIGN, text)
        bounds = sum(self._check_condition(fact, whole) for fact in assume)
        if bounds > 1 and not (has_limits or is_plainly_indefinite):
            raise _refusal("its range could be the limits of the integral")
        if kind == "indefinite" and has_limits:
            raise _refusal("it asks for an indefinite integral, and has limits")
        is_definite = kind in ("definite", "improper") or (precision is not None and precision.kind != "exact")
        return Task(
            text,
            self._variable(),
            assume,
            points=worth,
            lacks_limits=is_definite and not has_limits,
            precision=precision,
        )

    def _precision(self) -> Precision | None:
        """Takes out a phrase such as "to three decimal places". One that asks for an exact value is also advice."""
        is_exact = phrases.EXACT.search(self._text)
        # Without a word or a bracket before it, the number could belong to the formula, as in "from 0 to 2 dp".
        match = phrases.PRECISION.search(self._text)
        if match and re.fullmatch(r"(?i)(?:to )?[0-9]+ ?dp\.?", match[0]) and not self._is_set_apart(match):
            match = None
        if not match:
            return Precision("exact") if is_exact else None
        if match[0][0].isdigit() and not self._is_set_apart(match):
            raise _refusal(f"the number in {match[0]!r} could belong to the formula")
        self._cut(phrases.PRECISION)
        if self._cut(phrases.PRECISION):
            raise _refusal("it asks for two different roundings")
        self._text = re.sub(r"(?i)\b(?:approximate|estimate)\b", "find", re.sub(r", ,", ",", self._text))
        self._text = re.sub(rf"(?i)\b({phrases.VERB}),", r"\1", self._text)
        if match["nearest"]:
            return Precision("places", phrases.NEAREST[match["nearest"].lower()])
        word = match["count"].lower()
        count = int(word) if word.isdigit() else phrases.COUNTS.index(word)
        if not (count or match["places"]):
            raise _refusal("it asks for no significant figures")
        return Precision("places" if match["places"] else "figures", count)

    def _is_set_apart(self, match: re.Match[str]) -> bool:
        before = self._text[: match.start()].rstrip()
        return before.endswith((",", ";", ".", "(", "[")) or (
            match[0][0].isalpha() and bool(re.search(r"\bto \S+$|d[a-z]$", before))
        )

    def _cut(self, *patterns: re.Pattern[str]) -> re.Match[str] | None:
        """Removes the first phrase that matches, with any brackets that held nothing else."""
        match = next(filter(None, (pattern.search(self._text) for pattern in patterns)), None)
        if match:
            before, after = self._text[: match.start()].rstrip(), self._text[match.end() :].lstrip()
            if before[-1:] + after[:1] in ("()", "[]"):
                before, after = before[:-1], after[1:]
            self._text = " ".join(f"{before} {after}".split()).strip(",; ")
            if not before:
                self._text = self._text.lstrip(":. ") if not re.match(r"\.[0-9]", self._text) else self._text
        return match

    def _check_substitution(self, match: re.Match[str]) -> None:
        """A substitution is advice only if its letter is new. "Integrate u, with u = 2x" defines the integrand."""
        letter = match[0].partition("=")[0].rstrip()[-1]
        if re.search(rf"(?<![A-Za-z])d?{letter}(?![A-Za-z])", self._text):
            raise _refusal(f"it defines {letter}, which the integral uses")
        self._without_words(match["formula"])

    def _limits(self) -> str:
        if not (match := self._cut(*phrases.LIMITS)):
            return ""
        self._variables.update(filter(None, map(match.groupdict().get, ("variable", "again"))))
        self._variables.update(re.findall(rf"^for ({phrases.SYMBOL}) ", match[0], re.IGNORECASE))
        if self._cut(*phrases.LIMITS):
            raise _refusal("it has two pairs of limits")
        low, high = (match[end].strip(" ,.") for end in ("low", "high"))
        if differential := re.fullmatch(rf"(.+) d({phrases.SYMBOL})", high):
            high = differential[1]
            self._variables.add(differential[2])
        ends = [self._as_meant(self._without_words(end)) for end in (low, high)]
        return " from {} to {}".format(*ends)

    def _assumptions(self) -> tuple[str, ...]:
        """Returns the conditions for the reader of assumptions, which knows all their words but "constant"."""

        def without_constants(match: re.Match[str]) -> str:
            self._constants += re.split(r", and |, | and ", match["names"])
            return f"{match['names']} {match['kind']}" if match["kind"] else ""

        # In "an antiderivative for x^2", the word "for" starts no condition.
        self._text = re.sub(rf"(?i)({phrases.INTEGRAL}) for\b", r"\1 of", self._text)
        facts = []
        while match := self._cut(*phrases.CONDITIONS):
            stated = re.sub(r"(?<!\.)\.$|\bany ", "", match["facts"].strip(" ?")).replace("non-", "non")
            stated = re.sub(r"^(?:[ ,]|and\b)+|(?:[ ,]|\band)+$", "", phrases.CONSTANTS.sub(without_constants, stated))
            facts.append(self._as_meant(stated))
        return tuple(filter(None, facts))

    def _check_condition(self, fact: str, whole: Whole) -> int:
        """Returns how many bounds a condition puts on the variable.

        Refuses words that were read as symbols, and an equality such as F(0) = 1, which sets no parameter.
        """
        variable = self._variable() or whole.variable or "x"
        used = whole.integrand.symbols.union(*(end.symbols for _, *ends in whole.limits for end in ends))
        for relation in (relations := parse_relations(fact, (), self._vocabulary)):
            symbols = relation.expression.symbols
            is_foreign = not symbols or not symbols <= used | {variable}
            if is_foreign or (relation.operator == "=" and variable in symbols):
                raise _refusal(f"the condition {fact!r} is not about the parameters of the integral")
        for part in re.split(r"\band\b|,", fact):
            if re.search(phrases.RELATION, part):
                self._without_words(part)
        return sum(variable in each.expression.symbols and each.operator[0] in "<>" for each in relations)

    def _instruction(self) -> str:
        """Removes the opening words, and returns the kind of integral that they ask for, such as "definite"."""
        match = phrases.INSTRUCTION.match(self._text)
        assert match is not None  # Every part of the pattern is optional.
        if not any(match.groups()):
            return ""
        self._text = self._text[match.end() :]
        if match[0].endswith(" .") and self._text[:1].isdigit():  # The point belongs to a number, as in ".5x".
            self._text = f".{self._text}"
        if match[0].lower().endswith("integral ") and re.match(r"[0-9]+ ", self._text):
            raise _refusal("its first number could be a label or a factor")
        self._text = self._text.removeprefix("of ")
        if not (match["noun"] or names_an_integral(self._text)):
            raise _refusal("it does not ask for an integral")
        self._has_instruction = True
        if match["noun"] and (named := phrases.FUNCTION_NAME.match(self._text)):
            self._text = self._text[named.end() :]
            self._variables.update(filter(None, [named["variable"]]))
        return (match["kind"] or "").lower()

    def _mathematics(self) -> str:
        text = re.sub(r"(?:= ?_*| \*)$", "", self._text.rstrip(" .,;:?")).rstrip(" .,;:?")
        text = text.removesuffix("\\").rstrip()  # This is what is left of a closing space in LaTeX.
        if not text:
            raise _refusal("it holds no formula")
        if re.match(r"[-\u2013\u2014] ", text):
            raise _refusal("its dash could be a minus sign")
        if re.match(r"[0-9]+\.[A-Za-z]", text):
            raise _refusal("its first number could be a label or a factor")
        number = re.search(r"(\S+) ([(\[][0-9]+[)\]])$", text)
        if number and not names.function_named(number[1].lstrip("\\")) and number[1][-1] not in "+-*/^":
            raise _refusal(f"{number[2]} could be a factor, or the points for the question")
        if re.search(r"[^0-9\\]\.(?![0-9*/^a-z])|[0-9]\. ", text):
            raise _refusal("it has a second sentence")
        if (called := _UNKNOWN_FUNCTION.search(text)) and called[1] not in self._vocabulary.functions:
            raise _refusal(f"it does not say what {called[0]} is")
        return self._without_words(text)

    def _without_words(self, text: str) -> str:
        """The parser would read a word as a product of letters, or as one long symbol."""
        if words := _words_in(text, self._vocabulary):
            raise _refusal(f"the word {words[0]!r} is not understood")
        return text

    def _variable(self) -> str | None:
        read = {str(parse_whole(name, (), [], self._vocabulary).integrand.label) for name in self._variables}
        if len(read) > 1:
            raise _refusal(f"the variable could be {' or '.join(sorted(read))}")
        return read.pop() if read else None

    def _parse(self, text: str) -> Whole:
        """Parses the integral and settles its variable. Refuses one in which the parser had to guess at a name."""
        doubts, variable = list[Notice](), self._variable()
        whole = parse_whole(text, [variable] if variable else [], doubts, self._vocabulary)
        for doubt in doubts:
            if doubt["code"] == "long_name" or "for a power, write" in doubt["message"]:
                raise _refusal(doubt["message"].replace("was read", "would be read"))
        usual = (whole.integrand.symbols - {*self._constants, *self._vocabulary.symbols}) & _USUAL_VARIABLES
        if (
            self._has_instruction
            and not (variable or whole.variable or "x" in whole.integrand.symbols)
            and len(usual) == 1
        ):
            self._variables.add(variable := min(usual))  # Otherwise an answer in x would make x the variable.
        for name in self._constants:
            if name == (variable or whole.variable or "x"):
                raise _refusal(f"it calls {name} a constant, and names no other variable")
            if name in names.CONSTANTS and name not in self._vocabulary.symbols:
                raise _refusal(f"it uses {name} as a parameter, which needs --symbols {name}")
        return whole


def _is_a_call(text: str) -> bool:
    """Whether the text is one call such as `Integrate[f, x]`, whose words are the parser's to read."""
    match = re.fullmatch(r"(?:\w+\.)*(\w+)([(\[].*,.*)[)\]]", text)
    if not match or match[1] not in names.CALLS:
        return False
    return all(accumulate((each in "([") - (each in ")]") for each in match[2]))


def _words_in(text: str, vocabulary: Vocabulary) -> list[str]:
    """Returns the runs of letters that stand alone and are no mathematics."""
    declared = vocabulary.symbols | vocabulary.functions
    return [word for word in _WORD.findall(text) if word not in declared and not _is_mathematics(word)]


def _is_mathematics(word: str) -> bool:
    """Whether letters that stand alone are a known name, a differential, or factors such as `ax` and `xlnx`."""
    if word in {*names.CONSTANTS, *names.LETTERS, *names.NOT_FINITE, "int"} or names.function_called(word):
        return True
    if word[0] == "d" and names.is_plain_symbol(word[1:]):
        return word not in ("de", "di", "do", "da")
    if len(word) <= 3 and ("x" in word or re.search("[\u0391-\u03c9]", word)):
        return word not in ("six", "fix")
    stem = word.removesuffix("dx")
    return stem.endswith(("x", "t", "θ")) and any(map(names.function_named, (stem[:-1], stem[1:-1])))
