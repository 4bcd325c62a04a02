"""Writes the key poses of any dance's upper body as a gesture, in the LabanotationSuite form."""

import json
from typing import TypeAlias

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
from .model import DIRECTIONS, HEAD, LEVELS, SUITE_PARTS

_SAMPLES_PER_POSE = 5  # A motion that has no written moments gives a pose once in so many samples.
_DIRECTION_WORDS = {azimuth: word for word, azimuth in DIRECTIONS.items()}
_LEVEL_WORDS = {level: word for word, level in LEVELS.items()}

_Entry: TypeAlias = dict[str, list[str]]  # One pose, as the file has it.


def gesture_text(motion: Motion, name: str) -> str:
    """Returns the JSON for the first dancer's arms, face and front at each written moment.

    `name` is the gesture's title, unless the motion comes from a Laban score that has its own.
    """
    if isinstance(motion.workings, Score):
        name = motion.workings.title or name
    posture, frames = _first_humanoid(motion, _key_frames(motion))
    fronts = np.unwrap(facings(posture))
    directions = _part_directions(posture, fronts)
    poses = []
    for row, front in enumerate(np.degrees(fronts).tolist()):
        poses.append(_pose_entry({part: own[row] for part, own in directions.items()}, front))
    seconds = (frames - 1) / (motion.rate or FRAMES_PER_SECOND)
    gesture = {writable(name): _timed_entries(poses, seconds)}
    return json.dumps(gesture, indent=2, ensure_ascii=False) + "\n"


def _key_frames(motion: Motion) -> list[float]:
    """Returns the frames at which a pose is written."""
    counts = motion.counts
    if isinstance(motion.workings, Score):
        # A Laban score also counts the beats on which no sign begins or ends. Those have no line.
        return [count.frame for count in counts if count.line or count is counts[0]]
    return [count.frame for count in counts] or motion.frames[::_SAMPLES_PER_POSE].tolist()


def _first_humanoid(motion: Motion, frames: list[float]) -> tuple[Posture, Floats]:
    """Returns the poses, and their frames, of the first figure that has every humanoid role."""
    for group in motion.dancers or motion.figure.groups:
        sampled = motion.only(group).at_frames(frames)
        rest = rest_of(sampled.figure, sampled.orientations)
        if not rest.roles.missing:
            posture = Posture(rest, sampled.centres[:, rest.root], sampled.orientations)
            return posture, sampled.frames
    raise NudesError("a gesture needs a figure with arms and a head", motion.source)


def _part_directions(posture: Posture, fronts: Floats) -> dict[Part, Floats]:
    """Returns vectors, (poses, 3), along the gaze and each link of the arms, against the front.

    `fronts` are the ways that the dancer faces, in radians to the right.
    """
    dancer = Dancer.of(posture.rest)
    joints = posture.joints()
    in_room = {HEAD: posture.turns[:, dancer.part("head"), :, 2]}
    for arm in dancer.arms:
        shoulder, elbow, wrist = (joints[:, part] for part in arm.parts)
        in_room[Part("upper-arm", arm.side)] = elbow - shoulder
        in_room[Part("forearm", arm.side)] = wrist - elbow
    to_front = transposed(about(Y, fronts))
    return {part: apply(to_front, vectors) for part, vectors in in_room.items()}


def _pose_entry(directions: dict[Part, Floats], front: float) -> _Entry:
    """Puts one pose into words, by the nearest of the 26 directions. `front` is in degrees."""
    entry = {}
    for key, part in SUITE_PARTS.items():
        way = Way.nearest(unit(directions[part]))
        entry[key] = [_DIRECTION_WORDS[way.azimuth], _LEVEL_WORDS[way.level]]
    rotation = round(front, 1)
    entry["rotation"] = ["ToLeft" if rotation < 0 else "ToRight", f"{abs(rotation):g}"]
    return entry


def _timed_entries(poses: list[_Entry], seconds: Floats) -> dict[str, _Entry]:
    """Numbers the poses and adds their times. Of a run of like poses, only the ends are kept."""
    last = len(poses) - 1
    milliseconds = np.maximum((1000 * seconds).round(), 1).astype(int)
    entries: dict[str, _Entry] = {}
    for row, pose in enumerate(poses):
        if 0 < row < last and poses[row - 1] == pose == poses[row + 1]:
            continue
        duration = "-1" if row == last else "0"
        timing = {"start time": [str(milliseconds[row])], "duration": [duration]}
        entries[f"Position{len(entries)}"] = timing | pose
    return entries
