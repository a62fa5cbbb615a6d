"""Integrates or marks a whole file, and resumes after an interruption. Ray is in `distributed.batch`."""
