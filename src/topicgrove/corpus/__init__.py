"""Sharded, memory-mapped counts and their vocabulary."""
