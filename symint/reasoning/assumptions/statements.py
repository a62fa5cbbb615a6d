"""Reads an assumption as people and other systems write it."""

from collections.abc import Collection, Iterator
from itertools import chain, islice, pairwise, product

from symint.core.expression import Expression, Symbol, add, negate, nodes, symbol, terms_of
from symint.core.syntax.grammar import ExpressionReader
from symint.core.syntax.lexer import notation_of
from symint.core.syntax.names import INFINITE
from symint.core.syntax.parser import tokens_of
from symint.core.syntax.tokens import Gap, Token, is_enclosed, outermost, split_at
from symint.core.syntax.vocabulary import NOTHING_DECLARED, Vocabulary
from symint.errors import InputError
from symint.reasoning.assumptions.relations import COMPARISONS, Relation

_OPERATORS = COMPARISONS | {"Eq": "="}
_REAL_PARTS = ("re", "realpart", "real", "im", "imagpart", "imag", "arg")
# Each word stands for the operators of some relations. Writers differ on whether 0 is natural, so it is allowed.
_FACTS = {
    spelling: tuple(operators.split())
    for operators, spellings in {
        "integer": "integer integers whole z zz",
        "real": "real reals r rr",
        "complex": "complex complexes c cc",
        "even": "even",
        "odd": "odd",
        ">": "positive positivereals r+ rgt0",
        "<": "negative negativereals r-",
        ">=": "nonnegative nonnegativereals rge0",
        "<=": "nonpositive",
        "!=": "nonzero r*",
        "integer >": "posint positiveintegers z+ n+ n* zgt0 ngt0 zge1",
        "integer >=": "nonnegint nonnegativeintegers natural naturals n n_0 zge0",
        "integer <": "negint negativeintegers z-",
    }.items()
    for spelling in spellings.split()
}
_MAX_RELATIONS = 100
_FILLERS = ("is", "are", "an", "number", "numbers")


def parse_relations(
    text: str, declared: Collection[str] = (), vocabulary: Vocabulary = NOTHING_DECLARED
) -> list[Relation]:
    """Reads `t > 0`, `n ≠ -1`, `0 < x <= pi/2`, `a, b > 0`, `n integer`, `n ∈ Z` or `Element[n, Integers]`, or several
    of them, joined by `and`."""
    try:
        reader = _StatementReader(text, declared, vocabulary)
        relations = list(islice(reader.relations(reader.tokens), _MAX_RELATIONS + 1))
        if len(relations) > _MAX_RELATIONS:
            raise _too_many()
        return relations
    except RecursionError:
        raise InputError("bad_assumption", "the assumption is nested too deeply") from None
    except InputError as error:
        raise InputError("bad_assumption", f"in the assumption {text[:200]!r}: {error.message}") from None


def _too_many() -> InputError:
    return InputError("bad_assumption", f"give {_MAX_RELATIONS} statements at most")


def _not_understood() -> InputError:
    forms = "an inequality such as 'a > 0', an equality such as 'n = 2', or 'n integer', 'n even' or 'a real'"
    return InputError("bad_assumption", f"an assumption is {forms}")


class _StatementReader:
    def __init__(self, text: str, declared: Collection[str], vocabulary: Vocabulary) -> None:
        self._declared, self._reader = declared, ExpressionReader(None, vocabulary, notation := notation_of(text))
        tokens, self._end = tokens_of(text, declared, vocabulary, notation)
        self.tokens = [each for each in tokens if each.kind not in ("delimiter", '"')]

    def relations(self, tokens: list[Token]) -> Iterator[Relation]:
        if not tokens:
            raise _not_understood()
        if any(each.kind == "Or" or each.text == "or" for each in tokens) or _has_double_bar(tokens):
            raise InputError("bad_assumption", "all assumptions must hold together; integrate once for each 'or'")
        subjects: list[list[Token]] = []  # those that share the statement after them, as in `a, b > 0`
        if len(parts := _parts_of(tokens)) > _MAX_RELATIONS:
            raise _too_many()
        while parts:
            part = parts.pop(0)
            if _is_a_list(part):
                yield from self.relations(part[1:-1])
            elif part and part[0].text in ("And", "Element", "Q") and is_enclosed(part[1:]):
                yield from self._call(part[0], part[2:-1])
            elif len(part) > 3 and _is_a_predicate(part[0]) and is_enclosed(part[1:]):
                yield from self._facts([part[2:-1]], part[:1])
            elif [each.text for each in part] == ["True"]:
                pass
            elif parts and not _is_a_statement(part):
                subjects.append(part)
                continue
            elif parts and (count := _length_of_run(part, parts)):
                yield from self._counting(part, parts[:count])
                del parts[:count]
            else:
                yield from self._statement([*subjects, part])
                while parts and _excludes_another(part, parts[0]):
                    yield from self._statement([*subjects, [*part[:2], *parts.pop(0)]])
                subjects = []
            if subjects:
                raise _not_understood()

    def _call(self, name: Token, inside: list[Token]) -> Iterator[Relation]:
        if name.text == "And":
            return self.relations(inside)
        members, *sets = split_at(inside, ",")
        if len(sets) != 1:
            raise _not_understood()
        members = members[1:-1] if is_enclosed(members) else members
        return self._facts(split_at(members, ",", "|"), sets[0])

    def _statement(self, parts: list[list[Token]]) -> Iterator[Relation]:
        *subjects, tokens = parts
        if any(each.kind == "comparison" for _, each in outermost(tokens)):
            return self._comparisons(subjects, tokens)
        sides = split_at(tokens, "member", "::")
        if len(sides) == 1 and (start := _start_of_facts(tokens)):
            sides = [tokens[:start], tokens[start:]]
        if len(sides) != 2:
            raise _not_understood()
        if is_enclosed(sides[0]):
            return self._facts([*subjects, *split_at(sides[0][1:-1], ",", "|")], sides[1])
        return self._facts([*subjects, sides[0]], sides[1])

    def _comparisons(self, subjects: list[list[Token]], tokens: list[Token]) -> Iterator[Relation]:
        operators = [_OPERATORS[each.text] for _, each in outermost(tokens) if each.kind == "comparison"]
        written = split_at(tokens, "comparison")
        if len(written) > 2 and (operators[-1][0], _infinity_of(written[-1])) in (("<", 1), (">", -1)):
            del written[-1], operators[-1]
        if len(written) > 2 and (operators[0][0], _infinity_of(written[0])) in (("<", -1), (">", 1)):
            del written[0], operators[0]
        sides = [[self._read(each)] for each in written]
        sides[0][:0] = map(self._read, subjects)
        if not all(
            isinstance(each, Symbol) or _has_a_part(part) for each, part in zip(sides[0], subjects, strict=False)
        ):
            raise _not_understood()
        for (lefts, rights), operator in zip(pairwise(sides), operators, strict=True):
            for left, right in product(lefts, rights):
                yield from _on_real_parts(
                    add(left, *map(negate, terms_of(right))), operator, [*chain(tokens, *subjects)]
                )

    def _facts(self, subjects: list[list[Token]], words: list[Token]) -> Iterator[Relation]:
        members = list(map(self._read, subjects))
        if words and words[0].kind == "(" and words[-1].kind == ")" and len(ends := split_at(words[1:-1], ",")) == 2:
            yield from self._interval(members, words[0], ends, words[-1])
            return
        if any(each.kind in ("+", "-", "*", "comparison") for each in words):
            spellings = ["".join(each.text for each in words if each.kind not in ("(", ")", "**", "_"))]
        else:
            spellings = [each.text for each in words if each.text not in (*_FILLERS, "a")]
        if not spellings or not all(each.lower() in _FACTS for each in spellings):
            raise _not_understood()
        for member, operator in product(members, (each for word in spellings for each in _FACTS[word.lower()])):
            if operator.isalpha() and not isinstance(member, Symbol):
                raise InputError("bad_assumption", f"only a symbol can be declared {operator}, as in 'n {operator}'")
            yield Relation(member, operator)

    def _interval(
        self, members: list[Expression], opening: Token, ends: list[list[Token]], closing: Token
    ) -> Iterator[Relation]:
        if opening.style == "curly" or not {opening.text, closing.text} <= {"(", "["}:
            raise _not_understood()
        for end, bracket, operator in zip(ends, (opening, closing), "><", strict=True):
            if _infinity_of(end) != (-1 if operator == ">" else 1):
                bound = self._read(end)
                yield from (Relation(member - bound, operator + "=" * (bracket.text == "[")) for member in members)

    def _counting(self, first: list[Token], others: list[list[Token]]) -> Iterator[Relation]:
        """Reads `n = 0, 1, 2, ...`."""
        name, start = map(self._read, split_at(first, "comparison"))
        numbers = [start.label, *(self._read(each).label for each in others[:-1])]
        is_whole = isinstance(name, Symbol) and all(isinstance(each, int) for each in numbers)
        if not is_whole or len(steps := {later - earlier for earlier, later in pairwise(numbers)}) != 1:
            raise _not_understood()
        if steps not in ({1}, {2}):
            raise _not_understood()
        yield Relation(name, "integer" if steps == {1} else "odd" if numbers[0] % 2 else "even")
        yield Relation(name - start, ">=")

    def _read(self, tokens: list[Token]) -> Expression:
        return self._reader.read([*tokens, self._end], self._declared)


def _parts_of(tokens: list[Token]) -> list[list[Token]]:
    """Splits at each comma and `and`, and at a wide gap after a whole statement."""
    parts: list[list[Token]] = [[]]
    top = {index for index, _ in outermost(tokens)}
    for index, token in enumerate(tokens):
        if index in top and (token.kind in (",", ";", "And", "&") or token.text == "and"):
            parts += [[]] * bool(parts[-1])
        elif (
            index in top and token.gap is Gap.WIDE and _is_a_statement(parts[-1]) and tokens[index - 1].ends_an_operand
        ):
            parts.append([token])
        else:
            parts[-1].append(token)
    return parts


def _infinity_of(tokens: list[Token]) -> int:
    """Returns the sign of the infinity that the tokens spell, or else 0."""
    *signs, name = [each.text.lower() for each in tokens] or [""]
    return 0 if name not in INFINITE or signs not in ([], ["+"], ["-"]) else -1 if signs == ["-"] else 1


def _is_a_predicate(name: Token) -> bool:
    return name.text in ("Positive", "Negative", "NonNegative", "NonPositive")


def _excludes_another(statement: list[Token], following: list[Token]) -> bool:
    """Whether a number goes on with a list such as `n ≠ 0, 1`."""
    is_number = [each.kind for each in following] in (["number"], ["-", "number"])
    return is_number and [each.text for each in statement[1:2]] == ["Ne"]


def _has_double_bar(tokens: list[Token]) -> bool:
    """Whether Mathematica's `||` joins two comparisons."""
    pairs = (first.kind == second.kind == "|" and first.touches(second) for first, second in pairwise(tokens))
    return any(pairs) and sum(each.kind == "comparison" for each in tokens) > 1


def _is_a_list(tokens: list[Token]) -> bool:
    return is_enclosed(tokens) and (len(tokens) == 2 or any(each.kind not in ("word", ",") for each in tokens[1:-1]))


def _is_a_statement(tokens: list[Token]) -> bool:
    return (
        any(each.kind in ("comparison", "member", "::") for _, each in outermost(tokens)) or _start_of_facts(tokens) > 0
    )


def _start_of_facts(tokens: list[Token]) -> int:
    """Returns the index of the words in `n is a positive integer`, or 0 if there are none."""
    words = (index for index, each in enumerate(tokens) if index and len(each.text) > 1)
    return next((index for index in words if tokens[index].text.lower() in (*_FACTS, *_FILLERS)), 0)


def _length_of_run(part: list[Token], following: list[list[Token]]) -> int:
    """Returns how many parts go on with `n = 0`, as `1, 2, ...` do."""
    if [each.text for each in part if each.kind == "comparison"] != ["Eq"]:
        return 0
    count = next((index for index, each in enumerate(following) if [token.kind for token in each] != ["number"]), 0)
    return count + 1 if count and [token.kind for token in following[count]] == ["dots"] else 0


def _has_a_part(tokens: list[Token]) -> bool:
    return any(each.text.lower() in _REAL_PARTS for each in tokens)


def _on_real_parts(difference: Expression, operator: str, tokens: list[Token]) -> Iterator[Relation]:
    """A relation on `re(s)` or `im(s)` says that s may be complex."""
    if _has_a_part(tokens):
        conjugated = (node.arguments[0] for node in nodes(difference) if node.label == "conjugate" and node.arguments)
        names = sorted({name for each in conjugated for name in each.symbols})
        yield from (Relation(symbol(name), "complex") for name in names)
    yield Relation(difference, operator)
