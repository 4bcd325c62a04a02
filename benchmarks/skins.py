"""Building a smooth skin, and playing a crowd of them."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import bpy

from nudes_addon import api
from nudes_addon.notation.stage.figures import built_in_figures

from .measuring import ROOT, Result, empty_scene, seconds

_CROWD = 50
_FRAMES = 20


def measure() -> Iterator[Result]:
    jobs = [partial(api.add_figure, name, skin="SMOOTH") for name in built_in_figures()]
    yield Result("add the slowest built-in figure, with a smooth skin", max(seconds(*jobs)), 1, 1)
    empty_scene()
    ours: Any = bpy.context.scene
    walk = api.read_motion(ROOT / "presets/examples/walk.n")
    rigs = [api.add_figure("man", location=(n, 0, 0)).armatures[0] for n in range(_CROWD)]
    for rig in rigs:
        api.import_file(walk, onto=rig)
    plain = bpy.data.scenes.new("plain")
    for rig in rigs:
        _plain_copy(rig, plain)
    times = seconds(partial(_play, ours), partial(_play, plain), before=lambda: None, rounds=7)
    name = f"a frame of {_CROWD} smooth figures, against plain armatures"
    yield Result(name, times[0] / _FRAMES, times[1] / _FRAMES, 1.2)


def _plain_copy(rig: Any, scene: Any) -> None:
    """The same bones, mesh, weights and action, with nothing but an Armature modifier."""
    armature, skin = rig.copy(), rig.children[0].copy()
    armature.data, skin.data = rig.data.copy(), skin.data.copy()
    skin.parent = skin.modifiers[0].object = armature
    for bone in armature.pose.bones:
        for constraint in list(bone.constraints):
            bone.constraints.remove(constraint)
    scene.collection.objects.link(armature)
    scene.collection.objects.link(skin)


def _play(scene: Any) -> None:
    for frame in range(20, 20 + _FRAMES):
        scene.frame_set(frame)
