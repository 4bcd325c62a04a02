"""Finds the parts that pass through each other, or through the floor."""
