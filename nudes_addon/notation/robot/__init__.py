"""Microsoft's JSON gestures for robots, which are read into a Laban Score."""
