"""Mellin transforms: their table, and the reading of an integrand as a product of its rows."""
