"""Files and tables to a stream of documents."""
