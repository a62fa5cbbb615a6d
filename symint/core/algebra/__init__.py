"""Exact algebra: polynomials, fields of kernels, differential fields, linear systems and the normal form."""
