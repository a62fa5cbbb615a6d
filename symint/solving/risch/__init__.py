"""Decision procedures: they find an elementary antiderivative, or prove that there is none.

Sections are those of M. Bronstein, *Symbolic Integration I: Transcendental Functions*, second edition (2005).
"""
