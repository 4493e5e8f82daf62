"""From texts to matches of Hearst patterns. What differs by language is in the folder `data`."""
