"""The footstep engine: from timed supports to the whole body's movement. Times are in seconds."""
