"""Lowers a Benesh stave into a Choreography. Begin at `choreography`."""
