"""The tree of named topics that every model yields, and the homes that follow from shares."""
