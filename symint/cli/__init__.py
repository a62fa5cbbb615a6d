"""The `symint` command."""
