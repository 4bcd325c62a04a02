"""Replaces the keys of just those bones and frames that have changed, and notices hand edits.

An action stores a digest of the keys that were written for each part. A part whose keys give
another digest has been edited by hand.
"""

import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np
from bpy.types import Action, FCurve

from ...geometry.arrays import Flags, Floats
from ...motion.key_reduction import thin
from ...motion.tracks import Track, differing
from .. import compat, stored
from ..rig.rig import SIZE_KEY, Rig
from ..typed import Singles, has_property
from .bone_space import REST_VALUES, TURN, BoneSpace, Channel, bone_path, pose_bone_path
from .fcurves import (
    BEZIER,
    KEY_CLEARANCE,
    LINEAR,
    Curve,
    CurveId,
    by_id,
    has_placed_handles,
    interpolations_of,
    keys_of,
    set_keys,
    write_curves,
)
from .fitted_curves import NO_KEYS, Span, fitted_curves
from .pose_curves import Keying, reaches, rest_value_of

ALL = slice(0, None)  # every sample of a track

_DIGESTS_KEY = "nudes_digests"
_POSE_FIELDS = ("turns", "arms", "grips", "sizes")  # the fields of a Track that bones play
_SURFACE_TOLERANCE = 0.12  # NUDES units that each bone may let the surface stray; a limb's add up
_UNCHANGED = 1e-7  # Keys whose values are this near each other count as level.


def changed_rows(old: list[Track] | None, new: list[Track]) -> dict[int, slice]:
    """Return, for each part whose pose differs, the samples of its new track that do."""
    if old is None:
        return dict.fromkeys(range(len(new)), ALL)
    changed = {}
    for part, (before, after) in enumerate(zip(old, new, strict=True)):
        rows = differing(before, after, _POSE_FIELDS)
        if rows:
            changed[part] = rows
    return changed


class KnownKeys(dict[CurveId, Singles]):
    """A cache of the keyframes of one action's F-curves, which Blender is slow to read."""

    def of(self, fcurve: FCurve) -> Singles:
        curve_id = (fcurve.data_path, fcurve.array_index)
        if curve_id not in self:
            self[curve_id] = keys_of(fcurve)
        return self[curve_id]


def digest_of(fcurves: Iterable[FCurve], known: KnownKeys | None = None) -> int:
    """Return a digest of keyframes that ignores the order of the curves and the bones' names."""
    digest = 0
    for fcurve in fcurves:
        _, _, property_name = fcurve.data_path.rpartition(".")
        label = f"{property_name}{fcurve.array_index}".encode()
        keys = keys_of(fcurve) if known is None else known.of(fcurve)
        interpolations = interpolations_of(fcurve)
        has_handles = interpolations.any() and interpolations.max() == BEZIER
        handles = keys_of(fcurve, "handle_left").tobytes() if has_handles else b""
        if has_handles and has_placed_handles(fcurve):
            handles += keys_of(fcurve, "handle_right").tobytes()
        digest ^= zlib.crc32(label + keys.tobytes() + interpolations.tobytes() + handles)
    return digest


def hand_edited(
    rig: Rig, action: Action, parts: Iterable[int], known: KnownKeys | None = None
) -> list[int]:
    """Return those of the parts whose keys are not as they were written."""
    written = _written_digests(action)
    current = _current_digests(rig, action, parts, known)
    edited = [name for name, digest in current.items() if digest != written.get(name, 0)]
    return [rig.rest.figure.parts.index(name) for name in edited]


def note_written(
    rig: Rig, action: Action, parts: Iterable[int], known: KnownKeys | None = None
) -> None:
    """Record that the keys of these parts, as they are, are the add-on's own."""
    written = _written_digests(action) | _current_digests(rig, action, parts, known)
    stored.save(action, {"written": written}, _DIGESTS_KEY)


def _written_digests(action: Action) -> dict[str, int]:
    if not has_property(action, _DIGESTS_KEY):
        return {}
    return dict(stored.load(action, _DIGESTS_KEY)["written"])


def _current_digests(
    rig: Rig, action: Action, parts: Iterable[int], known: KnownKeys | None
) -> dict[str, int]:
    """Return, by the part's name, a digest of the keys of its bone and its size bone."""
    fcurves_by_bone = _transform_curves(action)
    bone_tables = (rig.bones(), rig.bones(SIZE_KEY))
    digests = {}
    for part in parts:
        paths = [pose_bone_path(bones[part].name) for bones in bone_tables if part in bones]
        fcurves = [fcurve for path in paths for fcurve in fcurves_by_bone.get(path, ())]
        digests[rig.rest.figure.parts[part]] = digest_of(fcurves, known)
    return digests


def modified(rig: Rig, action: Action) -> list[int]:
    """Return the parts whose F-curves have a modifier, are muted, or go on past their keys.

    New keys leave those settings as they are, so they are no hand edits.
    """
    fcurves_by_bone = _transform_curves(action)
    return [
        part
        for part, bone in rig.bones().items()
        if any(
            fcurve.modifiers or fcurve.mute or fcurve.extrapolation != "CONSTANT"
            for fcurve in fcurves_by_bone.get(pose_bone_path(bone.name), ())
        )
    ]


def _transform_curves(action: Action) -> dict[str, list[FCurve]]:
    """Group the location, rotation and scale F-curves by the data path of their bone."""
    groups: dict[str, list[FCurve]] = {}
    for fcurve in compat.channels(action).fcurves:
        owner_path, _, property_name = fcurve.data_path.rpartition(".")
        if property_name in REST_VALUES:
            groups.setdefault(owner_path, []).append(fcurve)
    return groups


class _Segment(NamedTuple):
    """New samples for a stretch of one channel."""

    channel: Channel
    frames: Floats
    is_first: bool  # whether it begins the track, so that no earlier key stays
    is_last: bool  # whether it ends the track, so that no later key stays


def rekey(
    rig: Rig,
    action: Action,
    origin: Floats,
    tracks: list[Track],
    rows: dict[int, slice],
    keying: Keying,
    known: KnownKeys,
) -> None:
    """Key again these `rows` of each part's track, and keep the keys before and after them."""
    bone_space = BoneSpace(rig, origin)
    reach = reaches(rig, tracks, by_sample=False)
    splicer = _Splicer(rig, action, by_id(compat.channels(action).fcurves), known)
    if keying is not Keying.FITTED:
        _splice_batches(splicer, _segment_batches(bone_space, tracks, reach, rows), keying)
    elif rows:
        spans = {part: _span_of(tracks[part], changed) for part, changed in rows.items()}
        old_keys = cache(splicer.keys_with_handles)
        for curve in fitted_curves(bone_space, tracks, reach, spans, old_keys):
            splicer.write(curve)
    note_written(rig, action, rows, known)


def _span_of(track: Track, rows: slice) -> Span:
    """Return the frames of these rows. Where they end with the track, no key beyond them stays."""
    first, last = track.frames[rows][[0, -1]]
    is_last = rows.stop in (None, len(track.frames))
    return -np.inf if rows.start == 0 else first, np.inf if is_last else last


def _splice_batches(splicer: "_Splicer", batches: list[list[_Segment]], keying: Keying) -> None:
    is_written = keying is Keying.WRITTEN
    for segments in batches:
        channels = [segment.channel for segment in segments]
        values = np.array([channel.values for channel in channels])
        tolerances = np.array([channel.tolerance(_SURFACE_TOLERANCE) for channel in channels])
        is_rotation = channels[0].property == TURN
        keep, _ = thin(segments[0].frames, values, tolerances, on_sphere=is_rotation)
        for segment, kept in zip(segments, keep | is_written, strict=True):
            splicer.splice(segment, kept, BEZIER if is_written else LINEAR)


def _segment_batches(
    bone_space: BoneSpace, tracks: list[Track], reach: list[Floats], rows: dict[int, slice]
) -> list[list[_Segment]]:
    """Return the new segments, in batches of one property and the same frames."""
    batches: dict[tuple[str, bytes], list[_Segment]] = {}
    for part, span in rows.items():
        track = tracks[part].only(span)
        is_first, is_last = np.isinf(_span_of(tracks[part], span))
        for channel in bone_space.channels(part, track, reach[part]):
            batch = batches.setdefault((channel.property, track.frames.tobytes()), [])
            batch.append(_Segment(channel, track.frames, is_first, is_last))
    return list(batches.values())


@dataclass(frozen=True)
class _Splicer:
    """Splices segments into the F-curves of one action."""

    rig: Rig
    action: Action
    fcurves: dict[CurveId, FCurve]
    known: KnownKeys

    def splice(self, segment: _Segment, kept: Flags, interpolation: int) -> None:
        """Replace the keys in the segment's frames with its `kept` samples."""
        channel = segment.channel
        frames = segment.frames[kept]
        values = channel.values[kept]
        path = bone_path(channel.bone, channel.property)
        rest = REST_VALUES[channel.property]
        fcurves = [self.fcurves.get((path, index)) for index in range(len(rest))]
        if not any(fcurves) and (values == rest).all():
            return
        later_sign = 1.0
        if channel.property == TURN:
            # A rotation has two quaternions, and the keys must not jump between them at a seam.
            if not segment.is_first and values[0] @ _quaternion_at(fcurves, frames[0]) < 0:
                values = -values
            if values[-1] @ _quaternion_at(fcurves, frames[-1]) < 0:
                later_sign = -1.0
        for index, fcurve in enumerate(fcurves):
            earlier, later = self._keys_around(fcurve, segment, frames)
            new = np.column_stack([frames, values[:, index]])
            keys = _without_level_keys(np.vstack([earlier, new, later * (1, later_sign)]))
            self.write(Curve(path, index, keys[:, 0], keys[:, 1], channel.bone, interpolation))

    def _keys_around(
        self, fcurve: FCurve | None, segment: _Segment, frames: Floats
    ) -> tuple[Singles, Singles]:
        """Return the keys that stay before the segment, and those that stay after it."""
        keys = self.known.of(fcurve) if fcurve else np.empty((0, 2), dtype=np.float32)
        start = 0
        stop = len(keys)
        if not segment.is_first:
            start = int(np.searchsorted(keys[:, 0], frames[0] - KEY_CLEARANCE))
        if not segment.is_last:
            stop = int(np.searchsorted(keys[:, 0], frames[-1] + KEY_CLEARANCE))
        return keys[:start], keys[stop:]

    def write(self, curve: Curve) -> None:
        """Give one component these keys, or no F-curve at all if it stays at rest."""
        fcurve = self.fcurves.get((curve.path, curve.component))
        self.known[curve.path, curve.component] = curve.keyframes().astype(np.float32)
        if curve.stays_at(rest_value_of(curve)):
            if fcurve:
                compat.channels(self.action).fcurves.remove(fcurve)
                values = self.rig.object.path_resolve(curve.path)
                values[curve.component] = rest_value_of(curve)
        elif fcurve:
            set_keys(fcurve, curve.keyframes(), curve.interpolation, curve.handles)
        else:
            write_curves(self.action, [curve])

    def keys_with_handles(self, path: str, index: int) -> Floats:
        """Return the keys that a component has at present, as (keys, 3, 2)."""
        fcurve = self.fcurves.get((path, index))
        if fcurve is None:
            return NO_KEYS
        handles = (keys_of(fcurve, side) for side in ("handle_left", "handle_right"))
        return np.stack([self.known.of(fcurve), *handles], axis=1, dtype=float)


def _quaternion_at(fcurves: list[FCurve | None], frame: float) -> list[float]:
    """Evaluate the four F-curves of a rotation. A component that has none is at rest."""
    return [
        fcurve.evaluate(frame) if fcurve else rest_value
        for fcurve, rest_value in zip(fcurves, REST_VALUES[TURN], strict=True)
    ]


def _without_level_keys(keys: Floats) -> Floats:
    """Drop each key that has the same value as its neighbours, but keep at least one."""
    changes = np.abs(np.diff(keys[:, 1])) > _UNCHANGED
    if not changes.any():
        return keys[:1]
    is_needed: Flags = np.append(changes, False) | np.append(False, changes)
    return keys[is_needed]
