"""Reads and writes users' files of problems, on any file system."""
