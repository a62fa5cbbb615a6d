"""The actor that outlives a batch job's workers. It imports nothing else, and so starts quickly."""

from collections import Counter


class Tally:
    """Attempts that began and never ended."""

    def __init__(self) -> None:
        self._attempts: Counter[str] = Counter()

    def begin(self, work: str) -> int:
        self._attempts[work] += 1
        return self._attempts[work] - 1

    def end(self, work: str) -> None:
        del self._attempts[work]
