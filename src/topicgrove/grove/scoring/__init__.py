"""Judging a grove: the measures of `quality`, applied to its topics and documents."""
