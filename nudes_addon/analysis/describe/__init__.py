"""A Motion in plain English."""
