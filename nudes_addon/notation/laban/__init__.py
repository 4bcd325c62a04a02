"""Labanotation: its score, three ways of writing one, and its dance."""
