"""The best-first search over the rules."""
