"""The animation of any character's face: its shape keys, its eye bones and its gaze."""
