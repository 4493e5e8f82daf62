"""Editing a grove's tree, and replaying the edits whenever the tree under them changes."""
