"""Encloses a function on a whole half line, so that a singular end or a tail of an integral can be bounded.

An end is first sent to infinity by a change of variable. For X beyond some start, the function is then written as a
short sum of terms such as `ball * X**a * log(X)**k * exp(c*X**b)`. Unlike an asymptotic series this is no
approximation: for each X beyond the start, some choice of numbers from the balls gives the function exactly.
"""
