"""What an expression is: its tree, how it is written, exact algebra on it, and its values."""
