"""Playing a figure that has fingers and a face, against one that has neither."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import bpy

from nudes_addon import api

from .measuring import ROOT, Result, empty_scene, seconds

_FRAMES = range(100, 200)  # in which the fingers move and the face speaks


def measure() -> Iterator[Result]:
    greeting = api.read_motion(ROOT / "presets/examples/greeting.laban", fps=24)
    for skin in ("SMOOTH", "ELLIPSOID"):
        empty_scene()
        manager: Any = bpy.context.window_manager
        scenes = [bpy.data.scenes.new(name) for name in ("with", "without")]
        for scene, has_them in zip(scenes, (True, False), strict=True):
            manager.windows[0].scene = scene
            with bpy.context.temp_override(scene=scene, view_layer=scene.view_layers[0]):
                api.import_file(greeting, skin=skin, hands=has_them, face=has_them)
        ours, plain = seconds(*(partial(_play, s) for s in scenes), before=lambda: None, rounds=7)
        name = f"a frame of the {skin.lower()} figure with hands and a face, against without"
        yield Result(name, ours / len(_FRAMES), plain / len(_FRAMES), 4)


def _play(scene: Any) -> None:
    for frame in _FRAMES:
        scene.frame_set(frame)
