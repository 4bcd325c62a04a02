"""Measures of floor work and of partners, which use nothing but a motion's ellipsoids."""

import numpy as np

from helpers.dancing import angle, axes, centres, joints
from helpers.simulated import leg_length, line
from nudes_addon import api
from nudes_addon.choreography.floor import FLOOR_POSITIONS, SIDED_POSITIONS
from nudes_addon.geometry.contact import distances

PLACES = [f"{name} right" if name in SIDED_POSITIONS else name for name in FLOOR_POSITIONS]
CARTWHEELS = ("49_06.bvh", "49_08.bvh")
DIVE_ROLL = "127_23.bvh"


def tumble_figures(motion):
    """What can be measured alike of a recorded cartwheel or roll and of a danced one."""
    up = axes(motion, "chest")[:, 1, 1]
    top = int(up.argmin())
    upright = np.flatnonzero(up > 0)
    first, last = upright[upright < top][-1], upright[upright > top][0]
    leg = leg_length(motion)
    hips = centres(motion, "pelvis")
    ankles = np.array([joints(motion, f"{side}ankle")[first] for side in "lr"])
    standing = "lr"[ankles[:, 1].argmin()]
    thigh, shin = (
        line(motion, standing + upper, standing + lower)[first]
        for upper, lower in (("hip", "knee"), ("knee", "ankle"))
    )
    return {
        "seconds upside down": motion.seconds[last] - motion.seconds[first],
        "hips' height at the top, in legs": hips[top, 1] / leg,
        "hips' travel upside down, in legs": np.linalg.norm((hips[last] - hips[first])[::2]) / leg,
        "knee's bend going over, in degrees": float(angle(thigh, shin)),
    }


def on_floor(motion, sample=-1, touching=5.0):
    """The names of the parts that touch it, without their sides."""
    lowest = motion.ellipsoids().only(sample).lowest()
    names = [motion.parts[part] for part in np.flatnonzero(lowest < touching)]
    return {name[1:] if "r" + name[1:] in motion.parts else name for name in names}


def deepest_between(motion):
    """How far any dancer is inside another, in millimetres."""
    depths = [
        hit.depth
        for hit in api.collisions(motion)
        if "floor" not in hit.parts and len({name.partition(".")[2] for name in hit.parts}) > 1
    ]
    return max(depths, default=0.0)


def widest_hold(motion):
    """The greatest gap or overlap in any contact between two parts, in millimetres."""
    shapes = motion.ellipsoids()
    gaps = []
    for touch in (each for each in motion.touches if each.other is not None):
        rows = np.flatnonzero((motion.frames >= touch.first) & (motion.frames <= touch.last))
        pair = shapes.only(rows, touch.part), shapes.only(rows, touch.other)
        gaps += np.abs(distances(*pair, np.inf, np.inf)[0]).tolist()
    return max(gaps)


def hips_of(motion):
    """The centre of each dancer's pelvis, as (samples, dancers, 3)."""
    pelvises = [n for n, name in enumerate(motion.parts) if name.partition(".")[0] == "pelvis"]
    return motion.centres[:, pelvises]
