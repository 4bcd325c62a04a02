"""Floor tracks that an import has drawn, which a reload keeps true to the dance."""

import bpy
import numpy as np
from bpy.types import Curve, Object, SplinePoints

from .. import fingerprints
from ..animation.playback import keyed_range
from ..rig.rig import Rig
from ..typed import Singles, has_property
from .travelled_track import track_figure

_TRACK_KEY = "nudes_track"  # on an armature object
_POINT_FIELD_WIDTHS = {"co": 4, "radius": 1}  # the numbers in each field of a spline's point


def link_track(armature: Object, track: Object) -> None:
    """Record that a track belongs to a figure, and that it is as the add-on drew it."""
    armature[_TRACK_KEY] = track
    fingerprints.note(track, _fingerprint(track))


def track_of(armature: Object) -> Object | None:
    """Return the figure's track, unless the user has deleted, moved or reshaped it."""
    track: Object | None = armature.get(_TRACK_KEY)
    if track and track.users_scene and fingerprints.noted(track) == _fingerprint(track):
        return track
    return None


def redraw_tracks(rigs: list[Rig]) -> None:
    """Redraw the tracks of one source's figures. If they have any, a new figure gets one too."""
    if not any(track_of(rig.object) for rig in rigs):
        return
    for rig in rigs:
        earlier = track_of(rig.object)
        is_newcomer = not has_property(rig.object, _TRACK_KEY)
        if (earlier or is_newcomer) and keyed_range(rig.object):
            track = track_figure(rig)
            if earlier:
                _move_line(track, earlier)
            link_track(rig.object, earlier or track)


def _move_line(drawn: Object, track: Object) -> None:
    """Give a track the line of a newly drawn one, and remove that.

    The track keeps its material, its thickness and its modifiers.
    """
    drawn_curve = _curve_of(drawn)
    points = drawn_curve.splines[0].points
    splines = _curve_of(track).splines
    splines.clear()
    spline = splines.new("POLY")
    spline.points.add(len(points) - 1)
    for field in _POINT_FIELD_WIDTHS:
        spline.points.foreach_set(field, _read_field(points, field))
    track.location = drawn.location
    bpy.data.batch_remove([drawn, drawn_curve, *filter(None, drawn_curve.materials)])


def _fingerprint(track: Object) -> fingerprints.Fingerprint:
    lines = [_read_field(spline.points, "co") for spline in _curve_of(track).splines]
    return {"its line": fingerprints.digest(*lines, np.array(track.matrix_basis))}


def _curve_of(track: Object) -> Curve:
    assert isinstance(track.data, Curve)
    return track.data


def _read_field(points: SplinePoints, field: str) -> Singles:
    values = np.empty(_POINT_FIELD_WIDTHS[field] * len(points), dtype=np.float32)
    points.foreach_get(field, values)
    return values
