"""Collisions among the figures and the meshes of a scene."""
