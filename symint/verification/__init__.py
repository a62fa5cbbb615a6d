"""The verifier: exact proof first, ball arithmetic where that does not settle it."""
