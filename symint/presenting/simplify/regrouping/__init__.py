"""Shortens a long antiderivative by grouping its terms in other ways."""
