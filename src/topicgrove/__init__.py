"""Turn a pile of documents into a tree of named topics."""
