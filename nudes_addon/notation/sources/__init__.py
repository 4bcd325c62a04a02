"""A source with its edits and its saved layers, and the files that hold them."""
