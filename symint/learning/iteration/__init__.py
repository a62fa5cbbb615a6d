"""`symint learn`: rounds of search, training and comparison. It needs no Ray, and is given its `map` and its tuner."""
