"""The training loop, and export to a model folder."""
