"""Figures: their parts, joints and humanoid roles."""
