"""Benesh Movement Notation, in the `.ben` format."""
