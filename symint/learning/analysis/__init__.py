"""Scores the models and the engine, and makes the tables, figures and report."""
