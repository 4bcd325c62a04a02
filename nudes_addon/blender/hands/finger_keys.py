"""Keys a figure's fingers from the hand shapes and grasps among an action's cues."""

from collections.abc import Iterator

import numpy as np
from bpy.types import Action

from ...body.fingers import LEAST, MOST, RELAXED, Hand
from ...engine.hands.timeline import Keys, floor_holds, shape_keys, with_holds
from ...geometry.arrays import Flags, Floats
from ...motion.cues import Cue
from ...skin.hands.weights import LINK
from .. import compat, stored
from ..animation.bone_space import bone_path
from ..animation.fcurves import BEZIER, Curve, keys_of, write_curves
from ..animation.key_updates import digest_of
from ..rig.finger_bones import bone_eulers, finger_bones, fingered_hands
from ..rig.rig import Rig
from ..scenes import frame_rate
from ..typed import has_property
from .character_fingers import finger_curves
from .holds import hold_keys

_WRITTEN_KEY = "nudes_finger_keys"  # on an action: for each F-curve, a digest of the keys we wrote
_UNCHANGED = 1e-9  # radians; keys that are this near each other count as level


def key_fingers(rig: Rig, action: Action) -> None:
    """Key the fingers from the action's cues. An F-curve that was edited by hand is left alone."""
    notes = stored.load(action)
    cues = [Cue(**fields) for fields in notes.get("cues", ())]
    if not (cues or rig.is_character or has_property(action, _WRITTEN_KEY)):
        return
    written = written_digests(action)
    first_frame = notes["frames"][0]
    for curve in _all_curves(rig, cues, first_frame):
        _write_unless_edited(action, curve, written)
    stored.save(action, {"written": written}, _WRITTEN_KEY)
    action.update_tag()
    rig.object.update_tag(refresh={"TIME"})


def written_digests(action: Action) -> dict[str, int]:
    """Return the digest of each finger's F-curve as it was written, by its path and index."""
    if not has_property(action, _WRITTEN_KEY):
        return {}
    digests: dict[str, int] = stored.load(action, _WRITTEN_KEY)["written"]
    return digests


def _all_curves(rig: Rig, cues: list[Cue], first_frame: float) -> Iterator[Curve]:
    if not rig.is_character:
        for hand in fingered_hands(rig):
            yield from _finger_curves(rig, hand, _key_poses(rig, hand, cues, first_frame))
        return
    for side in "lr":
        name = rig.rest.figure.parts[rig.rest.roles.parts[f"{side}hand"]]
        keys = _shapes_and_holds([cue for cue in cues if cue.part == name], [], first_frame)
        frames, poses = map(np.array, zip(*keys, strict=True))
        yield from finger_curves(rig, side, frames, poses)


def _key_poses(rig: Rig, hand: Hand, cues: list[Cue], first_frame: float) -> Keys:
    """Return one hand's key poses. A hand with no cues is relaxed."""
    hand_cues = [cue for cue in cues if cue.part == rig.rest.figure.parts[hand.part]]
    holds = hold_keys(rig, hand, [cue for cue in hand_cues if cue.kind == "grasp" and cue.other])
    return _shapes_and_holds(hand_cues, holds, first_frame)


def _shapes_and_holds(cues: list[Cue], holds: list[Keys], first_frame: float) -> Keys:
    """Return the key poses for one hand's cues, given those of its holds on other parts."""
    rate = frame_rate()
    shapes = shape_keys([cue for cue in cues if cue.kind == "shape"], first_frame, rate)
    keys = with_holds(shapes, [*holds, *floor_holds(cues)], first_frame, rate)
    return keys or [(first_frame, RELAXED)]


def _finger_curves(rig: Rig, hand: Hand, poses: Keys) -> list[Curve]:
    """Return a Bézier curve for each axis about which each joint is free to turn."""
    frames = np.array([frame for frame, _ in poses])
    eulers = bone_eulers(hand, np.array([pose for _, pose in poses]))
    is_free = bone_eulers(hand, LEAST) != bone_eulers(hand, MOST)
    curves = []
    for (kind, digit, joint), bone in finger_bones(rig.armature.bones, hand).items():
        if kind != LINK:
            continue
        path = bone_path(bone.name, "rotation_euler")
        for axis in np.flatnonzero(is_free[digit, joint]).tolist():
            values = eulers[:, digit, joint, axis]
            kept = _needed_keys(values)
            curves.append(Curve(path, axis, frames[kept], values[kept], bone.name, BEZIER))
    return curves


def _needed_keys(values: Floats) -> Flags:
    """Flag the keys at either end of each change of value, or only the first if there is none."""
    changes = np.abs(np.diff(values)) > _UNCHANGED
    is_needed: Flags = np.append(changes, False) | np.append(False, changes)
    if not changes.any():
        is_needed[0] = True
    return is_needed


def _write_unless_edited(action: Action, curve: Curve, written: dict[str, int]) -> None:
    """Replace one F-curve and its digest in `written`. No new one is made for a joint at rest."""
    fcurves = compat.channels(action).fcurves
    label = f"{curve.path}{curve.component}"
    old = fcurves.find(curve.path, index=curve.component)
    if old:
        leaves_rest = keys_of(old)[:, 1].any()
        if leaves_rest and digest_of([old]) != written.get(label):
            return
        fcurves.remove(old)
    elif not curve.values.any():
        return
    write_curves(action, [curve])
    written[label] = digest_of([fcurves.find(curve.path, index=curve.component)])
