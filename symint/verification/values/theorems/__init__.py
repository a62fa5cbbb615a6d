"""Rechecks exactly a value that substitutions, Mellin transforms and a few classical formulas gave."""
