"""Finds the integrand, the variables and the limits in a whole integral."""
