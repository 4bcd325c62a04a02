"""Flat drawings of scores and figures."""
