"""Training pairs: generators, fingerprints, splits and Parquet."""
