"""A document to terms. What differs by language is data, in the folder `data`."""
