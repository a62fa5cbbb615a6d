"""Reads the sheets that hold a class's answers: who answered, to which integral, and what they wrote."""
