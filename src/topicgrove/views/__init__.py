"""Ways to look at a grove: outlines, exports and plots."""
