"""Operators that generate motion, each as a new action over what the figure did."""
