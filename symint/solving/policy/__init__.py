"""The source `policy`: a small network that tells the rules' search what to try next. docs/learning.md explains it."""
