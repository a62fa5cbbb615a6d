"""Rules that apply to integrands of any class."""
