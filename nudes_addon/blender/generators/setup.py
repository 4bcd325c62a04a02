"""What each generator needs to know before it starts."""

from typing import Any

import bpy

from ...motion.poses.balance import Ground
from ...motion.poses.dancer import Dancer
from ...problems import NudesError, UsageError, listed, quoted, suggestion
from ..animation.nla_stack import check_free
from ..animation.playback import Played
from ..handles import ik_handles
from ..rig.rig import Rig
from .surroundings import ground_of, triangles_of


def check_ready(rig: Rig) -> None:
    """That a new action can go on the figure, and that no handle would override it."""
    check_free(rig.object)
    if ik_handles.handles_of(rig.object):
        raise NudesError(f"{rig.object.name!r} has handles; bake them or remove them first")


def first_frame(rig: Rig, frame: float | None) -> float:
    """Once it is known to be ready."""
    check_ready(rig)
    scene: Any = bpy.context.scene
    return float(scene.frame_current if frame is None else frame)


def dancer_of(rig: Rig, doing: str) -> Dancer:
    if missing := rig.rest.roles.missing:
        roles = listed(missing, "and")
        raise NudesError(f"{rig.object.name!r} cannot {doing}: it has no part for {roles}")
    return Dancer.of(rig.rest)


def floor_level(now: Played) -> float:
    """Of the floor: where the figure stands still, if it does, and else its own."""
    before, at = now.posture.ellipsoids().lowest().min(axis=1)[:2]
    return float(at) if abs(at - before) < 0.05 and abs(at) > 20 else 0.0


def ground_under(surface: Any, now: Played, level: float) -> Ground | None:
    if surface is None:
        return None
    points, triangles = triangles_of(surface)
    return ground_of(now.points(points, 1), triangles, level)


def part_named(rig: Rig, name: str) -> int:
    known = rig.rest.roles.parts | {each: n for n, each in enumerate(rig.rest.figure.parts)}
    known = {bone.name: part for part, bone in rig.bones().items()} | known
    if name not in known:
        raise UsageError(f"unknown part {quoted(name)}{suggestion(name, rig.rest.figure.parts)}")
    return known[name]
