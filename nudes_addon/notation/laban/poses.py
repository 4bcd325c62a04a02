"""The upper body's key poses in any dance, as a robot's gesture has them."""

import numpy as np

from ...body.rest import rest_of
from ...geometry.arrays import apply, transposed
from ...geometry.rotations import Y, about
from ...motion.blending import facings
from ...motion.dancer import Dancer
from ...motion.motion import FRAMES_PER_SECOND, Motion
from ...motion.posture import Posture
from ...motion.simulator.instructions import Part
from ...problems import NudesError
from .robots import suite_text
from .score import Score

_GLANCE = 5  # frames from one pose to the next, where nothing is written


def gesture_text(motion: Motion, name: str) -> str:
    """Of the first dancer, in a score's written moments."""
    frames = [count.frame for count in motion.counts] or motion.frames[::_GLANCE].tolist()
    if isinstance(score := motion.workings, Score):
        frames = [c.frame for c in motion.counts if c.line or c is motion.counts[0]]
        name = score.title or name
    for group in motion.dancers or motion.figure.groups:
        own = motion.only(group).at_frames(frames)
        if not (rest := rest_of(own.figure, own.orientations)).roles.missing:
            break
    else:
        raise NudesError("a gesture needs a figure with arms and a head", motion.source)
    dancer, posture = Dancer.of(rest), Posture(rest, own.centres[:, rest.root], own.orientations)
    fronts, joints = np.unwrap(facings(posture)), posture.joints()
    vectors = {Part("head"): posture.turns[:, dancer.part("head"), :, 2]}
    for arm in dancer.arms:
        links = np.diff(joints[:, arm.parts], axis=1)
        vectors |= {
            Part("upper-arm", arm.side): links[:, 0],
            Part("forearm", arm.side): links[:, 1],
        }
    unturn = transposed(about(Y, fronts))
    seconds = (own.frames - 1) / (motion.rate or FRAMES_PER_SECOND)
    return suite_text(
        name, seconds, {p: apply(unturn, v) for p, v in vectors.items()}, np.degrees(fronts)
    )
