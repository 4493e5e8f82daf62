"""Counts to topics: the start, and estimators beside their kernels."""
