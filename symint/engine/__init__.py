"""The engine: sources propose, and the verifier decides."""
