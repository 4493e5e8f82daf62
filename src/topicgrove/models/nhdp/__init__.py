"""The nested hierarchical Dirichlet process: a tree of topics, of which each document uses its own subtree."""
