"""Actions, F-curves and NLA layers: writing them, and reading what they play."""
