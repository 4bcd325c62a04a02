"""Writes NUDES: a figure's declarations, a pose, or any motion."""
