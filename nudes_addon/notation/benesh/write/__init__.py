"""Writes Benesh: positions as lines of text, and an observed movement as a stave."""
