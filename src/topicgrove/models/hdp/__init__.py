"""The hierarchical Dirichlet process: a flat model that chooses its own number of topics."""
