"""A module per format. Each is imported, with its library, only when a file needs it."""
