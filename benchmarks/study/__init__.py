"""HDP and the nested HDP under three term weights, in English and French."""
