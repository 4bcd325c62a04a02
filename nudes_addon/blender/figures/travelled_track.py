"""Draws the way that a figure in the scene goes over the floor."""

from typing import Any

import numpy as np

from ...geometry.arrays import apply
from ...motion.company import floor_track
from ...problems import NudesError
from .. import space
from ..animation.playback import keyed_range, played
from ..rig.rig import Rig
from .floor_tracks import add_track

_MOST_SAMPLES = 4000


def track_figure(rig: Rig, span: tuple[float, float] | None = None) -> Any:
    """In these frames, or in all that it has keys for."""
    if not (span := span or keyed_range(rig.object)):
        raise NudesError(f"{rig.object.name!r} has no animation to draw the track of")
    frames = np.linspace(*span, int(min((span[1] - span[0]) / 2, _MOST_SAMPLES)) + 2)
    now = played(rig, frames)
    to_world = np.linalg.inv(now.from_world)
    world = apply(to_world[:, :3, :3], now.posture.centre_of_mass()) + to_world[:, :3, 3]
    points = floor_track(frames, space.from_points(world, 1 / now.metre))
    track = add_track(rig.object.name, points, 1 / now.metre, rig.object.users_collection[0])
    track.location.z = to_world[0, 2, 3]
    return track
