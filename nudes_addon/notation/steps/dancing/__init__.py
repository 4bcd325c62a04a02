"""Dances calls in turn: chooses the form and the foot of each, times it, and writes its frames."""
