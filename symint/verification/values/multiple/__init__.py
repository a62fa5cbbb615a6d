"""Multiple integrals in another order or in other coordinates: their domains, cells and absolute convergence."""
