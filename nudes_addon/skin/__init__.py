"""Surfaces for a figure in its rest pose, in NUDES space."""
