"""Finds where a movement breaks a task, and has the solver mend just those stretches of it."""
