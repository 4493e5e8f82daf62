"""Rows to documents, whatever file or object the rows came from."""
