"""The HTTP service and its page. Only `cluster` knows of Ray."""
