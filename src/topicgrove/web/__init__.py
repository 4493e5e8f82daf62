"""The local server: a JSON API over a grove, and the page that draws its map."""
