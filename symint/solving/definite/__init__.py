"""Definite integrals: the methods that propose a value, the search over them, and the cases of the parameters."""
