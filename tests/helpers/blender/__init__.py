"""Helpers that need `bpy`."""
