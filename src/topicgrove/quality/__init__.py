"""Measures of topics, edges and trees, as plain functions on matrices from this or any other tool.

`assessment.assess` takes most of them at once; each of the other modules holds one family.
"""
