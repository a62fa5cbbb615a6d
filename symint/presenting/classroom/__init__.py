"""Derivations by the methods of a calculus course, with their working."""
