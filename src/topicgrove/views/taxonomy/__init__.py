"""A taxonomy as text, files and pictures."""

KINDS = {
    "disk": "the broadest terms and their kinds, laid out in the Poincaré disk",
    "tsne": "t-SNE of the embedding, coloured by norm",
}
