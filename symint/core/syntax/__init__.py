"""How an expression is written: reading, printing, and the bridge to SymPy."""
