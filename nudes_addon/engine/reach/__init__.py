"""Reach and Grasp: a hand, a foot or the gaze goes to a goal, and the body helps as it must."""
