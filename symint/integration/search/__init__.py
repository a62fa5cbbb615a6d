"""The source `rules`: searches for exact steps that rewrite an integral until its parts are in a table."""

from symint.integration.search.source import (
    FAR,
    NEAR,
    antiderivative,
    ask,
    decide,
    make_continuous,
    spellings_of,
    teach,
)

__all__ = ["FAR", "NEAR", "antiderivative", "ask", "decide", "make_continuous", "spellings_of", "teach"]
