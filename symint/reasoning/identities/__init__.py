"""Identities as rows of data, and the matcher that finds their left sides in a collected expression."""
