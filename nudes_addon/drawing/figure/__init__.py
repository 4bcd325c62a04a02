"""Flat pictures of a figure: outlines, small sketches and half-tones."""
