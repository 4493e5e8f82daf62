"""Queries, search by document and related documents, over an index of the unpruned counts."""
