"""Nested arithmetic by rewriting: a neural solver proposes each step, and a combiner or exact arithmetic applies it."""
