"""Measures of topics, edges and trees, as plain functions on matrices from this or any other tool."""
