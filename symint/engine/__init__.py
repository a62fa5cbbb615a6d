"""Drives the work on an integral: sources propose by one table of stages, and the verifier decides."""
