"""The graph of goals that serves both kinds of integral, and the two orders in which it is walked."""
