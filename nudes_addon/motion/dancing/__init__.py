"""From timed positions of a humanoid to its whole movement. It knows no notation."""
