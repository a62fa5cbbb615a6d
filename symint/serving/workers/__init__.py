"""The processes that do every request's work, so that no request can hold up or bring down the server."""
