"""Performs a Script frame by frame, to give a Motion. Begin at `performer`."""
