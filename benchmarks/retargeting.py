"""Retargeting, against constraints and Blender's own bake."""

from collections.abc import Iterator
from typing import Any

import bpy

from nudes_addon import api
from nudes_addon.blender.context import pose
from nudes_addon.blender.skeletons import bones_of

from .measuring import ROOT, Result, empty_scene, seconds


def measure() -> Iterator[Result]:
    made: list[Any] = []

    def prepare() -> None:
        empty_scene()
        dance = api.import_file(ROOT / "presets/examples/adage.ben")
        target = api.import_file(ROOT / "presets/positions/stand.ben", figure="man").armatures[0]
        made[:] = dance.armatures[0], target, int(dance.frames[1])

    def bake() -> None:
        source, target, last = made
        theirs = bones_of(source)
        for role, name in bones_of(target).items():
            for kind in ("COPY_ROTATION", "COPY_LOCATION")[: 1 + (role == "pelvis")]:
                constraint = target.pose.bones[name].constraints.new(kind)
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

    ours, baked = seconds(lambda: api.retarget(made[0], made[1]), bake, before=prepare, rounds=3)
    yield Result("retarget adage.ben, against constraints and a bake", ours, baked, 0.1)
