"""Reads a `.laban` text as a Score. Begin at `reader`."""
