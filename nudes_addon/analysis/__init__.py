"""What can be found out from a Motion: its collisions, its key poses and its description."""
