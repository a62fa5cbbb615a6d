"""Decides whether a value of a definite integral is right. docs/definite.md says what each verdict means.

A solver only submits certificates. `checker` judges them in one case of the parameters, and `extent` finds how far
a value holds. `survey` visits the cases, `joining` puts them together, and `iterated` does that for each level of a
multiple integral.
"""
