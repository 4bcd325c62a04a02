"""Reads an `.lbn` drawing as a Laban Score. Begin at `reader`."""
