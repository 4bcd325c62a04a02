"""The gestures of the arms and the legs.

`limb_curves.LimbCurves` is a chain of three joints, each of which reads its goals against the one
before it: the `ball_joint` of a shoulder or a hip, the `hinge_joint` of an elbow or a knee, and
the `end_joint` of a wrist or an ankle.

A *link* is the upper or the lower bone of a limb, and the *chord* is the line from the shoulder
to the wrist, or from the hip to the ankle. In a link's frame, x is the axis of the hinge and y
runs up the link toward the trunk, so that the link points along its own -y. The limb's *parent*
frame is the chest's for an arm, and the dancer's front for a leg.
"""
