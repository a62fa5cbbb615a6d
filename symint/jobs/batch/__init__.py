"""Integrates a whole file, and loses nothing on the way. Ray is in `distributed.batch`."""
