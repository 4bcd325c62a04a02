"""Floor tracks that an import has drawn, which a reload keeps true to the dance."""

import bpy
import numpy as np
from numpy.typing import NDArray

from .. import fingerprints
from ..animation.playback import keyed_range
from ..rig.rig import Rig
from .travelled_track import track_figure

_TRACK_KEY = "nudes_track"  # on an armature


def link_track(armature: bpy.types.Object, track: bpy.types.Object) -> None:
    armature[_TRACK_KEY] = track
    fingerprints.note(track, _fingerprint(track))


def track_of(armature: bpy.types.Object) -> bpy.types.Object | None:
    """The one that goes with the figure, unless the user has deleted, moved or reshaped it."""
    track: bpy.types.Object | None = armature.get(_TRACK_KEY)
    is_as_made = track and track.users_scene and fingerprints.noted(track) == _fingerprint(track)
    return track if is_as_made else None


def redraw_tracks(rigs: list[Rig]) -> None:
    """Of one source's figures. If they have tracks, a newcomer gets one too."""
    if not any(track_of(rig.object) for rig in rigs):
        return
    for rig in rigs:
        earlier = track_of(rig.object)
        if (earlier or _TRACK_KEY not in rig.object) and keyed_range(rig.object):
            track = track_figure(rig)
            link_track(rig.object, _replace_line(earlier, track) if earlier else track)


def _replace_line(track: bpy.types.Object, drawn: bpy.types.Object) -> bpy.types.Object:
    """The track keeps its material, thickness and modifiers, and the new one goes."""
    curve, source = _curve_of(track), _curve_of(drawn)
    points = source.splines[0].points
    curve.splines.clear()
    spline = curve.splines.new("POLY")
    spline.points.add(len(points) - 1)
    for name, width in (("co", 4), ("radius", 1)):
        spline.points.foreach_set(name, _values(points, name, width))
    track.location = drawn.location
    bpy.data.batch_remove([drawn, source, *filter(None, source.materials)])
    return track


def _fingerprint(track: bpy.types.Object) -> fingerprints.Fingerprint:
    lines = [_values(spline.points, "co", 4) for spline in _curve_of(track).splines]
    return {"its line": fingerprints.digest(*lines, np.array(track.matrix_basis))}


def _curve_of(track: bpy.types.Object) -> bpy.types.Curve:
    assert isinstance(track.data, bpy.types.Curve)
    return track.data


def _values(points: bpy.types.SplinePoints, name: str, width: int) -> NDArray[np.float32]:
    values = np.empty(width * len(points), dtype=np.float32)
    points.foreach_get(name, values)
    return values
