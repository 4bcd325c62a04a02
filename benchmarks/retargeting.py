"""Retargeting, against constraints and Blender's own bake."""

import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import bpy

from nudes_addon import api
from nudes_addon.blender.animation.bone_tracks import played_span
from nudes_addon.blender.context import pose
from nudes_addon.blender.rig.skeletons import bones_of

from .measuring import ROOT, Result, empty_scene, seconds


def _keyed() -> Any:
    return api.import_file(ROOT / "presets/examples/adage.ben").armatures[0]


def _in_a_strip() -> Any:
    animation = (source := _keyed()).animation_data
    animation.nla_tracks.new().strips.new("dance", 1, animation.action)
    animation.action = None
    return source


def _recorded() -> Any:
    with tempfile.TemporaryDirectory() as folder:
        api.convert(ROOT / "presets/examples/adage.ben", take := Path(folder, "take.bvh"))
        bpy.ops.import_anim.bvh(filepath=str(take), update_scene_fps=True)
    return bpy.context.object


def measure() -> Iterator[Result]:
    for name, source in (("", _keyed), (" as a BVH file", _recorded), (" in a strip", _in_a_strip)):
        yield _compared(f"retarget adage.ben{name}, against constraints and a bake", source)


def _compared(name: str, new_source: Callable[[], Any]) -> Result:
    made: list[Any] = []

    def prepare() -> None:
        empty_scene()
        source = new_source()
        target = api.import_file(ROOT / "presets/positions/stand.ben", figure="man").armatures[0]
        made[:] = source, target, int(played_span(source)[1])

    def bake() -> None:
        source, target, last = made
        theirs = bones_of(source)
        for role, bone in bones_of(target).items():
            for kind in ("COPY_ROTATION", "COPY_LOCATION")[: 1 + (role == "pelvis")]:
                constraint = target.pose.bones[bone].constraints.new(kind)
                constraint.target, constraint.subtarget = source, theirs[role]
        pose(target)
        bpy.ops.nla.bake(
            frame_start=1,
            frame_end=last,
            only_selected=False,
            visual_keying=True,
            clear_constraints=True,
            bake_types={"POSE"},
        )

    def retarget() -> None:
        api.retarget(made[0], made[1], overwrite=True)

    ours, baked = seconds(retarget, bake, before=prepare, rounds=3)
    return Result(name, ours, baked, 0.1)
