"""The animation of any character's face: its shape keys and its gaze."""
