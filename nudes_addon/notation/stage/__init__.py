"""From any notation's Choreographies to one Motion of its dancers on a stage."""
