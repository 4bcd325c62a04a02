"""Rotations, and distance and contact between ellipsoids."""
