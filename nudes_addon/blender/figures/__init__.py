"""Whole figures in the scene: building them from a Motion, and altering them."""
