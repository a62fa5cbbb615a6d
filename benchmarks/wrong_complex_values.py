"""Searches for wrong values among transforms, and among integrals with complex parameters or limits.

python -m benchmarks.wrong_complex_values [--first SEED] [--count N] [--timeout SECONDS]

It prints each problem that is not right, and a count. The exit status is 1 if any is wrong.
"""

import argparse
import sys
from collections import Counter

from tests.wrong_values.complexes import verdict_for


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--first", type=int, default=0)
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--timeout", type=float, default=5)
    options = parser.parse_args()
    counts = Counter[str]()
    for seed in range(options.first, options.first + options.count):
        verdict, account = verdict_for(seed, options.timeout)
        counts[verdict] += 1
        if verdict != "right":
            print(f"{seed} {verdict}: {account}", flush=True)
    print(dict(counts.most_common()))
    sys.exit(bool(counts["wrong"]))


if __name__ == "__main__":
    main()
