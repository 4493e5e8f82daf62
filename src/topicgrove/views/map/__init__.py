"""The map of a grove: its layout, and the file that shows it without a server."""
