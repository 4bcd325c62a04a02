"""The only package that builds or reads Blender data."""
