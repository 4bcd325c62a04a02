"""Puts keys that change nothing on either side of the user's own, so that those ease in and out.

Blender holds an F-curve's first and last values for ever, so one key in a Combine layer would
offset a whole dance. An *ease key* has the rest value and the keyframe type Generated. The action
records where each was put, so one that the user has moved or deleted is left as they have it.
"""

from collections.abc import Container

import numpy as np
from bpy.types import Action, FCurve, Keyframe

from .. import compat, stored
from .bone_space import REST_VALUES, TURN
from .nla_stack import OWN_KEY, curves_in

_AT_REST = 1e-4  # what Blender's single precision leaves of a key that changes nothing
_FRAME_DECIMALS = 2


def ease(action: Action, bone_paths: Container[str], length: float) -> set[str]:
    """Bring up to date the ease keys on these bones, and return the data paths that change.

    An ease takes `length` frames. Two keys that leave no room for two eases are joined directly.
    """
    by_path: dict[str, list[FCurve]] = {}
    for fcurve in curves_in(action):
        bone_path, _, name = fcurve.data_path.rpartition(".")
        if bone_path in bone_paths and name in REST_VALUES and not fcurve.lock:
            by_path.setdefault(fcurve.data_path, []).append(fcurve)

    record: dict[str, list[float]] = stored.load(action, OWN_KEY)["eases"]
    new_record = {}
    changed = set()
    for path, fcurves in by_path.items():
        _claim_keyed_over(fcurves)
        placed = {frame for fcurve in fcurves for frame in record.get(_label(fcurve), ())}
        wanted = _wanted(fcurves, placed, length)
        for fcurve in fcurves:
            label = _label(fcurve)
            if _replace(fcurve, record.get(label, []), wanted):
                changed.add(path)
            if fcurve.keyframe_points or fcurve.modifiers:
                new_record[label] = sorted(wanted)
            else:
                compat.channels(action).fcurves.remove(fcurve)
    if new_record != record:
        stored.save(action, {"eases": new_record}, OWN_KEY)
    return changed


def _label(fcurve: FCurve) -> str:
    return f"{fcurve.data_path}[{fcurve.array_index}]"


def _frame_of(key: Keyframe) -> float:
    return round(key.co.x, _FRAME_DECIMALS)


def _rest_value(fcurve: FCurve) -> float:
    return REST_VALUES[fcurve.data_path.rpartition(".")[2]][fcurve.array_index]


def _acting_frames(fcurves: list[FCurve]) -> set[float]:
    """Return the frames of one property's keys that change the pose."""
    is_turn = fcurves[0].data_path.endswith(TURN)  # Then -1 is at rest as much as 1 is.
    return {
        _frame_of(key)
        for fcurve in fcurves
        for key in fcurve.keyframe_points
        if abs((abs(key.co.y) if is_turn else key.co.y) - _rest_value(fcurve)) > _AT_REST
    }


def _claim_keyed_over(fcurves: list[FCurve]) -> None:
    """Make ordinary keys of the ease keys that the user has keyed over, which keep their type."""
    acting = _acting_frames(fcurves)
    for fcurve in fcurves:
        for key in fcurve.keyframe_points:
            if key.type == "GENERATED" and _frame_of(key) in acting:
                key.type = "KEYFRAME"


def _wanted(fcurves: list[FCurve], placed: set[float], length: float) -> dict[float, float]:
    """Return the frames in which one property needs ease keys, each with that of the key it eases.

    `placed` are the frames in which they were put before.
    """
    keys = {
        (_frame_of(key), key.type == "GENERATED")
        for fcurve in fcurves
        for key in fcurve.keyframe_points
    }
    moved = {frame for frame, is_ease in keys if is_ease and frame not in placed}
    own = {frame for frame, is_ease in keys if not is_ease}
    frames = [-np.inf, *sorted(own | moved), np.inf]
    acting = _acting_frames(fcurves)
    return {
        round(frame + side * length, _FRAME_DECIMALS): frame
        for place, frame in enumerate(frames)
        if frame in acting
        for side in (-1, 1)
        if abs(frames[place + side] - frame) > 2 * length and frames[place + side] not in moved
    }


def _replace(fcurve: FCurve, placed: list[float], wanted: dict[float, float]) -> bool:
    """Remove the ease keys that are no longer wanted and add the new. Return whether any were."""
    keys = fcurve.keyframe_points
    stale = set(placed).difference(wanted)
    new = wanted.keys() - placed
    is_scalar_part = fcurve.data_path.endswith(TURN) and fcurve.array_index == 0
    # Of the two quaternions for no rotation, the nearer leads the short way round.
    values = {
        frame: -1 if is_scalar_part and fcurve.evaluate(wanted[frame]) < 0 else _rest_value(fcurve)
        for frame in new
    }
    for place in reversed(range(len(keys))):
        if keys[place].type == "GENERATED" and _frame_of(keys[place]) in stale:
            keys.remove(keys[place])
    for frame, value in values.items():
        key = keys.insert(frame, value)
        key.type = "GENERATED"  # Blender 4.3 takes `insert`'s type for its options.
        key.select_control_point = key.select_left_handle = key.select_right_handle = False
    return bool(stale or new)
