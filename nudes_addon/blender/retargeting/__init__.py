"""One armature's movement on another."""
