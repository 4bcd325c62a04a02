"""The pelvis, the spine, the shoulders and the head.

- `joints` turns the written goals into three curves: for the hips, the back and the head.
- `ranges` says how far each of those can go, and `shifts` holds what slides instead of turning.
- `trunk.Trunk` owns all of them, and gives the frames of the pelvis and the chest.
- `spine` shares those frames out over the figure's own segments.

Joint angles in this package are (N, 3) arrays in degrees, as `body.limits.joint_angles` gives
them. About x, positive bends forward; about y, it twists right; and about z, it tilts left.
"""
