"""Lowers a Laban score into a Choreography for each staff. Begin at `choreography`."""
