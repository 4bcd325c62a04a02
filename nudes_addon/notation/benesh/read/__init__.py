"""Reads a `.ben` text as a Score. Begin at `reader`."""
