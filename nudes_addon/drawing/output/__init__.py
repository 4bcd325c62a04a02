"""Marks as PDF, as SVG and as pixels."""
