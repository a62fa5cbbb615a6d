"""Derivations of definite integrals as a teacher writes them. They explain a verified value, and never set one."""
