"""Replaces the keys of just those bones and frames that have changed, and guards the user's own."""

import zlib
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from ...geometry.arrays import Floats
from ...motion.key_reduction import thin
from ...motion.tracks import Track, differing
from .. import compat, stored
from ..rig.rig import SIZE_KEY, Rig
from .fcurves import BEZIER, LINEAR, Curve, keys_of, set_keys, write_curves
from .pose_curves import REST_VALUES, TURN, BoneSpace, Channel, bone_path, reaches

_DIGESTS_KEY = "nudes_digests"
_TOLERANCE = 0.12  # units; a whole limb's add up
_POSE = ("turns", "arms", "grips", "sizes")
ALL = slice(0, None)


class _Piece(NamedTuple):
    channel: Channel
    frames: Floats
    is_first: bool  # there is nothing before it
    is_last: bool


def changed_rows(old: list[Track] | None, new: list[Track]) -> dict[int, slice]:
    """By part."""
    if old is None:
        return dict.fromkeys(range(len(new)), ALL)
    found = (differing(before, after, _POSE) for before, after in zip(old, new, strict=True))
    return {part: rows for part, rows in enumerate(found) if rows}


def _curves_by_bone(action: Any) -> dict[str, list[Any]]:
    found: dict[str, list[Any]] = {}
    for curve in compat.channels(action).fcurves:
        owner, _, name = curve.data_path.rpartition(".")
        if name in REST_VALUES:
            found.setdefault(owner, []).append(curve)
    return found


class KnownKeys(dict[tuple[str, int], Floats]):
    """The keys of one action's curves, as far as they have been read. Blender reads them slowly."""

    def of(self, curve: Any) -> Floats:
        channel = curve.data_path, curve.array_index
        return self[channel] if channel in self else self.setdefault(channel, keys_of(curve))


def digest_of(curves: Iterable[Any], known: KnownKeys | None = None) -> int:
    """Of their keys and shapes, whatever the bone is called."""
    total, read = 0, keys_of if known is None else known.of
    for curve in curves:
        kinds = np.empty(len(curve.keyframe_points), dtype="i")
        curve.keyframe_points.foreach_get("interpolation", kinds)
        handles = (
            keys_of(curve, "handle_left").tobytes()
            if kinds.any() and kinds.max() == BEZIER
            else b""
        )
        name = f"{curve.data_path.rpartition('.')[2]}{curve.array_index}".encode()
        total ^= zlib.crc32(name + read(curve).tobytes() + kinds.tobytes() + handles)
    return total


def _digests(
    rig: Rig, action: Any, parts: Iterable[int], known: KnownKeys | None
) -> dict[str, int]:
    curves, bones = _curves_by_bone(action), (rig.bones(), rig.bones(SIZE_KEY))
    owners = {p: [bone_path(each[p].name, "")[:-1] for each in bones if p in each] for p in parts}
    return {
        rig.rest.figure.parts[part]: digest_of(
            (c for owner in own for c in curves.get(owner, ())), known
        )
        for part, own in owners.items()
    }


def hand_edited(
    rig: Rig, action: Any, parts: Iterable[int], known: KnownKeys | None = None
) -> list[int]:
    """Those whose keys are not as they were written."""
    written, names = _written(action), rig.rest.figure.parts
    found = _digests(rig, action, parts, known)
    return [names.index(name) for name, digest in found.items() if digest != written.get(name, 0)]


def note_written(
    rig: Rig, action: Any, parts: Iterable[int], known: KnownKeys | None = None
) -> None:
    written = _written(action) | _digests(rig, action, parts, known)
    stored.save(action, {"written": written}, _DIGESTS_KEY)


def _written(action: Any) -> dict[str, str]:
    return dict(stored.load(action, _DIGESTS_KEY)["written"]) if _DIGESTS_KEY in action else {}


def rekey(
    rig: Rig,
    action: Any,
    origin: Floats,
    tracks: list[Track],
    rows: dict[int, slice],
    sparse: bool,
    known: KnownKeys,
) -> None:
    """Those rows of those parts' tracks. If `sparse`, each sample gets a Bézier key."""
    bones, reach = BoneSpace(rig, origin), reaches(rig, tracks, by_sample=False)
    batches: dict[tuple[str, bytes], list[_Piece]] = {}
    for part, span in rows.items():
        track, count = tracks[part].only(span), len(tracks[part].frames)
        for channel in bones.channels(part, track, reach[part]):
            piece = _Piece(channel, track.frames, span.start == 0, span.stop in (None, count))
            batches.setdefault((channel.property, track.frames.tobytes()), []).append(piece)
    present = {(c.data_path, c.array_index): c for c in compat.channels(action).fcurves}
    for (name, _), pieces in batches.items():
        values = np.array([piece.channel.values for piece in pieces])
        tolerance = np.array([piece.channel.tolerance(_TOLERANCE) for piece in pieces])
        keep = thin(pieces[0].frames, values, tolerance, on_sphere=name == TURN)[0] | sparse
        for piece, kept in zip(pieces, keep, strict=True):
            _splice(rig, action, present, piece, kept, BEZIER if sparse else LINEAR, known)
    note_written(rig, action, rows, known)


def _splice(
    rig: Rig,
    action: Any,
    present: dict[tuple[str, int], Any],
    piece: _Piece,
    kept: Any,
    kind: int,
    known: KnownKeys,
) -> None:
    (bone, name, values, _), frames = piece.channel, piece.frames[kept]
    path, at_rest, values = bone_path(bone, name), REST_VALUES[name], values[kept]
    curves = [present.get((path, index)) for index in range(len(at_rest))]
    if not any(curves) and (values == at_rest).all():
        return
    later_sign = 1.0
    if name == TURN:  # the same turn has two quaternions, and the keys must not jump between them
        ends = [
            [c.evaluate(f) if c else r for c, r in zip(curves, at_rest, strict=True)]
            for f in frames[[0, -1]]
        ]
        values = values * (-1 if not piece.is_first and values[0] @ ends[0] < 0 else 1)
        later_sign = -1.0 if values[-1] @ ends[1] < 0 else 1.0
    for index, (curve, rest) in enumerate(zip(curves, at_rest, strict=True)):
        old = known.of(curve) if curve else np.empty((0, 2))
        before = old[: 0 if piece.is_first else np.searchsorted(old[:, 0], frames[0] - 0.011)]
        after = old[len(old) if piece.is_last else np.searchsorted(old[:, 0], frames[-1] + 0.011) :]
        pairs = _needed(
            np.vstack(
                [before, np.column_stack([frames, values[:, index]]), after * (1, later_sign)]
            )
        )
        known[path, index] = pairs.astype(np.float32)
        if len(pairs) == 1 and abs(pairs[0, 1] - rest) < 1e-6:
            if curve:
                compat.channels(action).fcurves.remove(curve)
                getattr(rig.object.pose.bones[bone], name)[index] = rest
        elif curve:
            set_keys(curve, pairs, kind)
        else:
            write_curves(action, [Curve(path, index, pairs[:, 0], pairs[:, 1], bone, kind)])


def _needed(pairs: Floats) -> Floats:
    """Without the keys in the midst of a value that does not change."""
    moves = np.abs(np.diff(pairs[:, 1])) > 1e-7
    needed = np.append(moves, False) | np.append(False, moves)
    return pairs[needed] if moves.any() else pairs[:1]
