"""A figure's source and edits, and keeping its keys up to date with them."""
