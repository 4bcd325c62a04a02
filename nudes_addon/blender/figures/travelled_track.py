"""Draws the floor track of a figure from the animation that it plays in the scene."""

import numpy as np
from bpy.types import Object

from ...geometry.arrays import apply
from ...motion.company import floor_track
from ...problems import NudesError
from .. import space
from ..animation.playback import keyed_range, played
from ..rig.rig import Rig
from .floor_tracks import add_track

_FRAMES_PER_SAMPLE = 2
_MOST_SAMPLES = 4000  # Each sample evaluates the scene, so a long dance is sampled more coarsely.


def track_figure(rig: Rig, span: tuple[float, float] | None = None) -> Object:
    """Draw the path of the centre of mass between two frames, or over all the figure's keys."""
    span = span or keyed_range(rig.object)
    if not span:
        raise NudesError(f"{rig.object.name!r} has no animation to draw the track of")
    first, last = span
    inner_samples = int(min((last - first) / _FRAMES_PER_SAMPLE, _MOST_SAMPLES))
    frames = np.linspace(first, last, inner_samples + 2)
    movement = played(rig, frames)
    to_world = np.linalg.inv(movement.from_world)
    centres = apply(to_world[:, :3, :3], movement.posture.centre_of_mass()) + to_world[:, :3, 3]
    scale = 1 / movement.metre
    points = floor_track(frames, space.from_points(centres, scale))
    track = add_track(rig.object.name, points, scale, rig.object.users_collection[0])
    track.location.z = to_world[0, 2, 3]  # the height of the figure's own floor
    return track
