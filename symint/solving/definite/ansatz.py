"""The ansatz of creative telescoping, which the rules without limits share."""

from symint.core.algebra.ansatz import telescoped

__all__ = ["telescoped"]
