"""The training loop, its settings and searches over them, and export to a model folder."""
