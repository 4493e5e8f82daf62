"""Terms as points of hyperbolic space, the general ones near the origin (Nickel and Kiela 2017 and 2018)."""
