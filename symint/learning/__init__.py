"""How the networks learn: the corpus, training, the rounds of `symint learn`, and the analysis of results."""
