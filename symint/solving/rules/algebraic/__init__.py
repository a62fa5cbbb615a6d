"""Rules for integrands that hold roots."""
