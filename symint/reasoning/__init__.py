"""What is true of an expression: its signs, zeros, series, limits and convergence."""
