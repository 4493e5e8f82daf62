"""A grove's taxonomy: how it is built and stored, and what can be asked of it."""
