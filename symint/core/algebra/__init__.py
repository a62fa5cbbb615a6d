"""Exact computation: polynomials, fields of kernels, and linear systems."""
