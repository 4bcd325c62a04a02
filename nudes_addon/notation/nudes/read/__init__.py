"""Reads the text of a NUDES script as a Script. Begin at `reader`."""
