"""The values of expressions, in ball arithmetic, and their real zeros."""
