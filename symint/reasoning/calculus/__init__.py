"""How a function behaves along the real line."""
