"""The calls that build or change figures in Blender's scene."""
