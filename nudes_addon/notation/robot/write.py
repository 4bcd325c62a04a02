"""Writes the upper body's key poses in any dance as a robot's gesture."""

import json

import numpy as np

from ...body.rest import rest_of
from ...choreography.parts import Part
from ...files import writable
from ...geometry.arrays import Floats, apply, transposed, unit
from ...geometry.rotations import Y, about
from ...motion.motion import FRAMES_PER_SECOND, Motion
from ...motion.poses.blend import facings
from ...motion.poses.dancer import Dancer
from ...motion.poses.posture import Posture
from ...problems import NudesError
from ..laban.model import Score, Way
from .read import DIRECTIONS, LEVELS, SUITE_PARTS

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
    return _suite_text(
        name, seconds, {p: apply(unturn, v) for p, v in vectors.items()}, np.degrees(fronts)
    )


def _suite_text(name: str, seconds: Floats, vectors: dict[Part, Floats], fronts: Floats) -> str:
    """Of poses at those times. Vectors are against the front, which is in degrees."""
    directions = {azimuth: word for word, azimuth in DIRECTIONS.items()}
    levels = {level: word for word, level in LEVELS.items()}

    def pose(row: int) -> dict[str, list[str]]:
        ways = {key: Way.nearest(unit(vectors[part][row])) for key, part in SUITE_PARTS.items()}
        turned = round(float(fronts[row]), 1)
        words = {key: [directions[way.azimuth], levels[way.level]] for key, way in ways.items()}
        return words | {"rotation": ["ToLeft" if turned < 0 else "ToRight", f"{abs(turned):g}"]}

    poses = [pose(row) for row in range(len(seconds))]
    # The first and the last of a run of like poses are enough.
    kept = [
        n
        for n in range(len(poses))
        if not 0 < n < len(poses) - 1 or not poses[n - 1] == poses[n] == poses[n + 1]
    ]
    times = np.maximum((1000 * seconds).round(), 1).astype(int)
    written = {
        f"Position{number}": {
            "start time": [str(times[row])],
            "duration": ["-1" if row == kept[-1] else "0"],
        }
        | poses[row]
        for number, row in enumerate(kept)
    }
    return json.dumps({writable(name): written}, indent=2, ensure_ascii=False) + "\n"
