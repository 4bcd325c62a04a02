"""Changes to a figure's score, sign by sign. The sidebar calls these; they are not public."""
