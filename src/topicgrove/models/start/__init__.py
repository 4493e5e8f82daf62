"""The start: a tree of document clusters, from which every model can take its first topics."""
