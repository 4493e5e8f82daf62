"""Is-a pairs from text, their scores, and their embedding in hyperbolic space."""
