"""The NUDES language: `reader` makes a Script of text, and `performer` a Motion of that."""
