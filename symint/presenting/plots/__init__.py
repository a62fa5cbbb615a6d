"""Chooses what a plot shows. A plot is drawn from samples, so nothing else may rely on it."""
