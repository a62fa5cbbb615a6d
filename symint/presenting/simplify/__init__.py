"""Rewrites an antiderivative so that it is short, real and continuous. The verifier checks the result."""
