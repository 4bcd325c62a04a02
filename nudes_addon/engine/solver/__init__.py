"""The whole-body solver: inverse kinematics over all the frames of a window at once.

It starts from a *guide*, a movement that is nearly right, and finds the least smooth *correction*
that meets some *tasks*. Only the correction is smoothed, so the guide's own accents stay sharp.
"""
