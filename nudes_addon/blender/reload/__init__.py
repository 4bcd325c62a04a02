"""Reload and Save: keeping figures true to their sources. Begin at `update`."""
