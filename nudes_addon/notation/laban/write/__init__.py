"""Writes Laban: a Score as text, and an observed movement as a staff."""
