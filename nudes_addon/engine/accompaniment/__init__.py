"""What the unwritten body does: the trunk's answer to the limbs, gaze, overlap and breath.

Each is a small turn that is added to the written pose, and is taken away again wherever a sign
arrives. Angles in this package are in degrees, about a part's own x (forward), y (to the right)
and z (to the left) axes.
"""
