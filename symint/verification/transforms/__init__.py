"""Integral transforms. Each value comes from integrals that the verifier accepts, and from a few exact rules."""
