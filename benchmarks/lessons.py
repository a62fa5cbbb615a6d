"""Classroom derivations of the calculus rows: how many hold line by line, use the methods of a course alone, and end
in an answer that is no longer than the default's.

python -m benchmarks.lessons FOLDER [development | scoring]
"""

import sys
from collections import defaultdict
from pathlib import Path

import symint
from benchmarks.rows import Row, read_rows
from tests import lessons
from tests.derivations import settings_for, step_holds


def survey(rows: list[Row]) -> dict[str, list[str]]:
    """Returns the integrands of each kind, with what is wrong with them. Only those with an answer are `derived`."""
    kinds = defaultdict[str, list[str]](list)
    for row in rows:
        integrand, variable = row["integrand"], row["variable"]
        result = symint.integrate(integrand, variable, steps=True, timeout=30)
        steps = [step for step in result.steps if step["before"] != step["after"]]
        if row["antiderivative"]:
            kinds["elementary"].append(integrand)
            kinds["beyond a course"] += [] if lessons.is_of_a_course(steps) else [integrand]
        if not result.antiderivative:
            continue
        kinds["derived"].append(integrand)
        setting = settings_for(result.integrand, variable, result.conditions)[0]
        if all("depth" in step for step in steps):
            faults = lessons.faults(steps, setting)
        else:
            faults = [step["rule"] for step in steps if not step_holds(step, setting)]
        faults += [] if steps[-1]["after"] == result.antiderivative else ["it does not end in the answer"]
        kinds["faulty"] += [f"{integrand}: {faults}"] if faults else []
        answer, usual = result.antiderivative, symint.integrate(integrand, variable, timeout=30).antiderivative
        if usual and answer != usual and lessons.size(answer) > lessons.size(usual):
            kind = "longer by the table's logarithm" if lessons.keeps_the_tables_logarithm(answer, usual) else "longer"
            kinds[kind].append(f"{integrand}: {answer}, for {usual}")
    return kinds


def main(folder: str, half: str = "scoring") -> None:
    kinds = survey(read_rows(Path(folder) / "textbook_calculus.csv", half))
    derived, elementary, kept = (
        len(kinds[each]) for each in ("derived", "elementary", "longer by the table's logarithm")
    )
    print(f"every line holds: {derived - len(kinds['faulty'])} of {derived}")
    print(f"by the methods of a course alone: {elementary - len(kinds['beyond a course'])} of {elementary}")
    print(f"no longer than the default's: {derived - len(kinds['longer']) - kept} of {derived}", end="")
    print(f"; {kept} of the others keep ln|sec + tan| or ln|csc - cot|")
    for kind in kinds.keys() - {"derived", "elementary"} if half == "development" else ():
        print(*(f"  {kind}: {each}" for each in kinds[kind]), sep="\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
