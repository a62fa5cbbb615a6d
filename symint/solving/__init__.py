"""How an answer is found: the rules, the Risch algorithm, the definite methods, and the search over them."""
