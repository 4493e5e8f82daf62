"""Cut work into shards, run a function on each, and take the results in a fixed order."""
