"""Readers of the recordings that need no Blender: BVH and glTF."""
