"""A search for wrong definite integrals: a seeded generator, and a judge that uses none of symint's code."""
