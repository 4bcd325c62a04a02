"""Eshkol-Wachman Movement Notation, read into a Laban score."""
