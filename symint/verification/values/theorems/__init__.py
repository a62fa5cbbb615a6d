"""Rechecks exactly a value that substitutions and Mellin transforms gave."""
