"""Benchmarks beside the peers. Each is run as `python -m benchmarks.NAME FOLDER`."""
