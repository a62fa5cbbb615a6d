"""Proposes inverse Laplace transforms. The verifier transforms each one back."""
