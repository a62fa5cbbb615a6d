"""Fills the blanks of a template, such as `Abs({curve} - {p})`, with random parts that may have blanks of their own."""

import re

# A blank's name is its kind, with a digit if a template needs several of one kind. The same name gets the same part.
_KINDS = {
    "i": "1 | 1 | 2 | 2 | 3 | 4",
    "k": "1 | 1 | 2 | 2 | 3 | 4 | 5 | 7 | 10 | 1/2 | 1/3 | 3/2 | 2/5",
    "r": "{k} | {k} | -{k}",
    "big": "12 | 20 | 30 | 50 | 64 | 100 | 200 | 300 | 500",
    "huge": "10**3 | 10**4 | 10**5 | 10**6 | 10**8",
    "share": "1/3 | 2/7 | 1/2 | 3/5 | 9/10 | 1/20 | 5/8",
    "fraction": "1/2 | 1/2 | -1/2 | 3/2 | 1/3 | -1/3 | 2/3 | -3/2",
    "p": "a | a | a | a | a | {k}*a | a/{big} | a + {k} | a - {k} | {k} - a | -a | a**2 | a - c | a*c | a**2 - {k}",
    "q": "b | b | b | {k} | {k} | {r} | {k}*b | b + {r} | -b | a + b",
    "s": "b | b | {k} | {k} | {k}*b | b**2",
    "whole": "n | n | n | {i}*n | n + {i} | n - {i} | 2*n + 1",
    "other": "m | m | {i} | 10 | 7 | 12 | m + {i} | 2*m",
    "wave": "sin | cos",
    "end": "1 | 1 | 1 | 2 | 3 | 1/2 | 5 | 10",
    "start": "0 | 0 | 0 | -1 | -2 | 1/4",
    "turn": "pi | pi | 2*pi | pi/2 | 3*pi",
    "polynomial": "1 | 1 | 1 | x | x | x**2 | x + {r} | {k}*x**2 + {r} | x + b | x**3",
    "weight": "{polynomial} | {polynomial} | {polynomial} | exp(-x) | exp({r}*x) | {wave}(x)",
    "line": "x - {p} | x - {p} | {p}*x - {q} | {k}*x + {p} | {p} - x | {q}*x + {p}",
    "quadric": "x**2 - {p} | x**2 + {p} | x**2 + {p}*x + {k} | {p}*x**2 + {r} | (x - {p})*(x - {q})",
    "cubic": "x**3 - {k}*x + {p} | x**3 + {p}*x + {k} | x**5 + {p}*x - {k} | x**4 - {p}*x + {k}",
    "curve": "sin(x) | cos(x) | exp(x) | exp(-x) | atan(x) | x*exp(-x) | sinh(x) | cosh(x) | sin({i}*x) | x**2 | x**3",
    "crossing": "{curve} - {p} | {curve} - {p}*x | {curve} - {p}*x | {curve} + {p}*x - {q} | {p}*{curve} - {k}",
    "gap": "{line} | {line} | {quadric}",
    "smooth": "x | x**2 | {wave}(x) | exp(x) | exp(-x) | 1/(x**2 + 1) | x*{wave}(x) | c*x | c",
    # This is a function of the outer variable of a double integral.
    "u": "y - {p} | {p}*y | y + {p} | {p}*y - {k} | y**2 - {p} | {p} - {k}*y | {p}*y + {q}",
    "outer": "1 | 1 | 1 | y | y | y**2 | y + {r} | {k}",
    # These are exponents, orders and scales for special functions, which are slow with more than two parameters.
    "bit": "0 | 1",
    "h": "0 | 0 | 1 | 1 | 2 | 1/2 | -1/2 | -1/2 | 3/2 | -1",
    "e": "a | a | a - 1 | a - 1 | -a | 2*a + 1 | a - 1/2 | {h} | {h}",
    "v": "0 | 0 | 1 | 1 | 2 | 1/2 | 1/3 | -1/3 | 3/2 | b | b",
    "z": "1 | 1 | 2 | 3 | 1/2 | a | c",
    "order": "2 | 2 | 3 | 1/2 | 3/2 | -1/2 | b",
    "near": "n | n | n + 1 | n + 2 | m | {i}",
    "cylinder": "besselj({v}, {z}*x) | besselj({v}, {z}*x) | besselj({v}, {z}*sqrt(x)) | bessely({v}, {z}*x)"
    " | besseli({v}, {z}*x) | besselk({v}, {z}*x) | struveh({v}, {z}*x) | struvel({v}, {z}*x) | jn({i}, {z}*x)"
    " | yn({bit}, {z}*x) | airyai({z}*x) | airybi({z}*x) | airyaiprime({z}*x)",
    "confluent": "hyperu({k}, {v}, {z}*x) | whitm({h}, {v}, {z}*x) | whitw({h}, {v}, {z}*x) | pcfd({v}, {z}*x)"
    " | pcfu({v}, {z}*x) | hyper(({v},), ({k},), -{z}*x) | assoc_laguerre({i}, {v}, {z}*x) | hermite({i}, {z}*x)",
    "incomplete": "erf({z}*x) | erfc({z}*x) | erf({z}*sqrt(x)) | erfi({z}*x) | fresnels({z}*x) | fresnelc({z}*x)"
    " | Si({z}*x) | Ci({z}*x) | Ei(-{z}*x) | expint({v}, {z}*x) | uppergamma({v}, {z}*x) | lowergamma({k}, {z}*x)",
    "decaying": "besselk({v}, {z}*x) | besselk({v}, {z}*x) | exp(-{z}*x) | exp(-{z}*x**2) | exp(-{z}*x**2)"
    " | erfc({z}*x) | airyai({z}*x) | expint({i}, {z}*x) | uppergamma({v}, {z}*x) | pcfd({v}, {z}*x)",
    "ripple": "besselj(0, x) | besselj(1, x) | sin(x) | cos(x)",
    "complete": "elliptic_k(x) | elliptic_e(x) | elliptic_k(1 - x) | elliptic_k(x**2)",
}
_CHOICES = {kind: choices.split(" | ") for kind, choices in _KINDS.items()}
_BLANK = re.compile(r"\{([a-z]+)(\d?)\}")
_ATOM = re.compile(r"\w+(\([^()]*\))?")


def drawn(table, random):
    """Returns a line of a table, and whether it is marked as slow. Three in four draws of a slow line are repeated."""
    while (line := random.choice(table.strip().splitlines()).strip()).startswith("slow: "):
        if random.random() < 1 / 4:
            return line.removeprefix("slow: "), True
    return line, False


def filled(template, random):
    parts = {}

    def part(blank):
        if blank[0] not in parts:
            parts[blank[0]] = filled(random.choice(_CHOICES[blank[1]]), random)
        return parts[blank[0]] if _ATOM.fullmatch(parts[blank[0]]) else f"({parts[blank[0]]})"

    return _BLANK.sub(part, template)
