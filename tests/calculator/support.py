"""Python's own reading of arithmetic, and random expressions of every shape."""

import re
from fractions import Fraction


def python_value(text):
    exact = re.sub(r"(\d+\.?\d*|\.\d+)(e[-+]?\d+)?", r"Fraction('\g<0>')", text)
    return eval(exact.replace("^", "**"), {"Fraction": Fraction})


def random_expression(random, size):
    if size == 0:
        digits = str(random.randrange(10 ** random.choice([1, 2, 2, 2, 2, 3, 30])))
        text = random.choice([digits] * 8 + [f"{digits}.{random.randrange(1000)}", f".{digits}", f"{digits}e-2"])
    else:
        left, space = random.choice([0, size - 1, random.randrange(size)]), random.choice(["", "", " "])
        parts = random_expression(random, left), random.choice("++--**/"), random_expression(random, size - 1 - left)
        text = space.join(parts)
    if random.random() < (0.5 if size else 0.05):
        text = f"({text})"
        if size < 3 and random.random() < 0.1:
            text += random.choice(["^2", "**3", "^-1", "^(3-1)"])
    return random.choice([""] * 12 + ["-", "-", "+", "--"]) + text
