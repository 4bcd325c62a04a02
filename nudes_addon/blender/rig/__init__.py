"""Armatures: the rig that is made from a Figure, and the bones of any other."""
