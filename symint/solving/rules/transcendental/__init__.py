"""Rules for exponentials, logarithms and trigonometric functions."""
