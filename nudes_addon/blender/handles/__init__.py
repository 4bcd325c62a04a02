"""IK handles, which drag a figure's hands and feet."""
