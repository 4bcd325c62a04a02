"""Lays a Laban Score out as LED's glyphs, for a file, a page or the screen."""
