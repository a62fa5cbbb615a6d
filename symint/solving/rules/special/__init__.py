"""Rules that take or give special functions."""
