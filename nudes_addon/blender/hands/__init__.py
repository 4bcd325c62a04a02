"""Fingers: their bones and keys, and grasping."""
