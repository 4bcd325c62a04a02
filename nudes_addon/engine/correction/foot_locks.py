"""Removes the foot sliding that a whole-body solve leaves, since its supports are soft tasks."""

import numpy as np

from ...body.rest import Rest
from ...geometry.arrays import Flags
from ...geometry.ellipsoids import Ellipsoids
from ...motion.poses.dancer import Dancer
from ...motion.poses.posture import Posture
from ...motion.poses.two_bone_ik import Limb
from .scene import Scene


def replant_feet(scene: Scene, before: Ellipsoids, rest: Rest, group: list[int]) -> None:
    """Puts a humanoid's supporting feet back exactly, wherever a solve has moved its root.

    Args:
        before: The scene's shapes (S, P) from before the solve.
        rest: The figure. One that is no humanoid is left as it is.
        group: The numbers of its parts in the scene.
    """
    shapes = scene.shapes
    root = group[rest.root]
    rows = np.flatnonzero((shapes.centres[:, root] != before.centres[:, root]).any(axis=1))
    if rest.roles.missing or not len(rows):
        return
    own = rows[:, None], np.array(group)
    original = Posture(rest, before.centres[rows, root], before.orientations[own])
    posture = Posture(rest, shapes.centres[rows, root], shapes.orientations[own])
    is_support = scene.demands.is_support[own]
    in_stance = {
        leg: is_support[:, rest.tree.branch(leg.parts[2])].any(axis=1)
        for leg in Dancer.of(rest).legs
    }
    unplanted_centres = posture.ellipsoids().centres
    _lock_feet(posture, original, in_stance)

    # The centres move by the difference, which keeps any offset that a posture cannot hold.
    planted = shapes.only(rows)
    planted.centres[:, group] += posture.ellipsoids().centres - unplanted_centres
    planted.orientations[:, group] = posture.turns
    scene.put(rows, planted)


def _lock_feet(posture: Posture, original: Posture, in_stance: dict[Limb, Flags]) -> None:
    """Shifts the body onto the foot that it stands on most, and fits the other leg by IK."""
    original_joints = original.joints()
    for leg in sorted(in_stance, key=lambda leg: in_stance[leg].sum()):
        slips = (original_joints - posture.joints())[:, leg.parts[2]]
        posture.origins += in_stance[leg][:, None] * slips
    for leg, samples in in_stance.items():
        foot = leg.parts[2]
        standing = posture.only(samples)
        standing.orient(foot, original.turns[samples, foot])
        standing.move_end(leg, original_joints[samples, foot])
        posture.put(samples, standing)
