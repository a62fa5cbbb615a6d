"""Exact rewrites of an expression in a region of its symbols. The simplifier chooses them, and the verifier replays."""
