"""A grove on disk: immutable segments under one manifest."""
