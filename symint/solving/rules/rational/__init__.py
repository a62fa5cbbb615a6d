"""Rules for rational functions."""
