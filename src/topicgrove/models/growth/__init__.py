"""Starts that build on what is given: an earlier tree, a small source beside a large one, or a user's outline."""
