"""Writes the keys of fingers."""

from typing import Any

import numpy as np

from ...body.fingers import LEAST, MOST, RELAXED, Hand
from ...engine.hands.timeline import Keys, shape_keys, with_holds
from ...motion.cues import Cue
from ...skin.hands.weights import LINK
from .. import compat, stored
from ..animation.fcurves import BEZIER, Curve, keys_of, write_curves
from ..animation.key_updates import digest_of
from ..animation.pose_curves import bone_path
from ..rig.finger_bones import bone_eulers, finger_bones, fingered_hands
from ..rig.rig import Rig
from ..scenes import frame_rate
from .holds import hold_keys

_WRITTEN_KEY = "nudes_finger_keys"  # on an action: by channel, a digest of the keys that we wrote


def finger_curves(rig: Rig, hand: Hand, keys: Keys) -> list[Curve]:
    """One for each way that each joint can turn."""
    frames = np.array([frame for frame, _ in keys])
    eulers = bone_eulers(hand, np.array([pose for _, pose in keys]))
    is_free = bone_eulers(hand, LEAST) != bone_eulers(hand, MOST)
    curves = []
    for (kind, digit, joint), bone in finger_bones(rig.armature.bones, hand).items():
        for axis in np.flatnonzero(is_free[digit, joint] & (kind == LINK)).tolist():
            values = eulers[:, digit, joint, axis]
            moves = np.abs(np.diff(values)) > 1e-9
            kept = np.append(moves, False) | np.append(not moves.any(), moves)
            path = bone_path(bone.name, "rotation_euler")
            curves.append(Curve(path, axis, frames[kept], values[kept], bone.name, BEZIER))
    return curves


def key_fingers(rig: Rig, action: Any) -> None:
    """By the action's cues. A channel whose keys were edited by hand is left as it is."""
    notes = stored.load(action)
    cues = [Cue(**each) for each in notes.get("cues", ())]
    if not (cues or _WRITTEN_KEY in action):
        return
    written = stored.load(action, _WRITTEN_KEY)["written"] if _WRITTEN_KEY in action else {}
    begins, rate, fcurves = notes["frames"][0], frame_rate(), compat.channels(action).fcurves
    for hand in fingered_hands(rig):
        own = [cue for cue in cues if cue.part == rig.rest.figure.parts[hand.part]]
        shapes = shape_keys((cue for cue in own if cue.kind == "shape"), begins, rate)
        holds = hold_keys(rig, hand, [cue for cue in own if cue.kind == "grasp"])
        keys = with_holds(shapes, holds, begins, rate) or [(begins, RELAXED)]
        for curve in finger_curves(rig, hand, keys):
            name = f"{curve.path}{curve.component}"
            old = fcurves.find(curve.path, index=curve.component)
            if old and keys_of(old)[:, 1].any() and digest_of([old]) != written.get(name):
                continue
            if old:
                fcurves.remove(old)
            if old or curve.values.any():
                write_curves(action, [curve])
                written[name] = digest_of([fcurves.find(curve.path, index=curve.component)])
    stored.save(action, {"written": written}, _WRITTEN_KEY)
    action.update_tag()
    rig.object.update_tag(refresh={"TIME"})
