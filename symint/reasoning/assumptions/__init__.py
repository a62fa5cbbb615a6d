"""What is known about the symbols, and what follows from it."""
