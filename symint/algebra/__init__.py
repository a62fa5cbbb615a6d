"""Expressions: the tree, the operator table, reading, printing, derivatives and normal forms."""
