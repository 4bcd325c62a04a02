"""Finds the parts that pass through each other, and moves limbs out of the way."""
