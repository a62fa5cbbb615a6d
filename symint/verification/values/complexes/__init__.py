"""Complex parameters and complex limits, which are brought back to integrals whose symbols are all real."""
