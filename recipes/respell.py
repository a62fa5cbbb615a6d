"""Writes a corpus's pairs with each integrand as SymPy's `simplify` spells it, for `make ablation`.

The paper's models were trained and tested on what Mathematica's `Simplify` gave, and this stands in for that.

python recipes/respell.py CORPUS OUTPUT.csv
"""

import csv
import sys
from pathlib import Path

import sympy

from symint.core.syntax.parser import parse
from symint.core.syntax.sympy_bridge import to_sympy
from symint.files import atomic_file
from symint.learning.corpus.storage import read_pairs

if __name__ == "__main__":
    corpus, output = sys.argv[1:]
    with atomic_file(Path(output)) as temporary, temporary.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["integrand", "antiderivative", "variable", "split"])
        for pair in read_pairs(corpus, "train", "test"):
            slope = to_sympy(parse(pair.antiderivative), {}).diff(sympy.Symbol("x"))
            writer.writerow([sympy.simplify(slope), pair.antiderivative, "x", pair.split])
