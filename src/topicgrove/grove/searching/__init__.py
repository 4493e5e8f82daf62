"""Joins the index to a grove's documents, tree and model."""
