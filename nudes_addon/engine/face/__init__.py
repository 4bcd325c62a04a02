"""From expressions, speech and gaze to the weights of a face's minimal actions."""
