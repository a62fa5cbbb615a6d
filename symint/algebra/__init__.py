"""Import paths that an earlier release's manual named. The code is in `symint.expression`."""
