"""Coverage-guided fuzzing of the parser. It stops at anything but an `InputError`, or at a printed form that does
not read back.

pip install atheris
python benchmarks/fuzz_parser.py -max_total_time=600
"""

import sys

import atheris

with atheris.instrument_imports(include=["symint"]):
    from symint.core.syntax import names, typography
    from symint.core.syntax.parser import parse_integral
    from symint.core.syntax.printing import to_latex, to_text
    from symint.errors import InputError

# A byte picks a whole piece of notation, which a fuzzer would take hours to spell by chance.
PIECES = [
    *"xxxxadeity0112 .(){}[]|^_/-+*,$²⁻ˣ₁½𝑥",
    *("dx", "int", "of", "np.", r"\mathit", r"\operatorname", "1e9", "*^", "sin", "log", "Log", "ln", "{}_"),
    *("gamma(", "Max(", "Derivative(", "Subs(", r"\Gamma\left("),
    *sorted(names.CALLABLE)[::4],
    *sorted(sign for sign, (kind, _) in typography.SIGNS.items() if kind != "word"),
    *("θ", r"\gamma", r"\overline"),
]


def read(data: bytes) -> None:
    raw = data[:1] < b"\x20"
    text = data[1:].decode(errors="replace") if raw else "".join(PIECES[byte % len(PIECES)] for byte in data[1:])
    try:
        expression, variable = parse_integral(text)
    except InputError as error:
        assert error.column is None or 1 <= error.column <= len(text) + 1, text
        return
    for printed in (to_text(expression), to_latex(expression)):
        try:
            again, named = parse_integral(printed, expression.symbols & {variable})
        except InputError as error:
            assert error.code in ("too_long", "too_deep", "too_many_digits"), (text, printed, error)
        else:
            assert (again.symbols, named) == (expression.symbols, None), (text, printed)


if __name__ == "__main__":
    atheris.Setup([*sys.argv, "-max_len=120", "-timeout=5"], read)
    atheris.Fuzz()
