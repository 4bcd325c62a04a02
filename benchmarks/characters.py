"""A score on a user's character, against the same on the built-in figure."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from nudes_addon import api
from nudes_addon.api.inputs.character_files import loaded
from nudes_addon.blender.animation.bone_tracks import played_span
from nudes_addon.blender.compat import channels
from nudes_addon.blender.scenes import go_to
from nudes_addon.blender.sources.source import holders

from .measuring import ROOT, SHARED, Result, empty_scene, seconds

_MOST = 1.5
_MOST_KEYS = 4302  # A fifth of those that a key in every frame would take.
_CHANGE = ("arms-fifth", "arms-second")


def measure() -> Iterator[Result]:
    text = (ROOT / "presets/examples/adage.ben").read_text("utf-8")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "adage.ben")
        built_in = _times(path, text, None)
        for file in sorted(SHARED.glob("characters/*.glb")):
            own = _times(path, text, file)
            for job, ours, against in zip(("import", "edit"), own, built_in, strict=True):
                name = f"{job} adage.ben on {file.name}, against the built-in figure"
                yield Result(name, ours, against, _MOST)
            yield from _last_dance(file.name)
    empty_scene()


def _times(path: Path, text: str, file: Path | None) -> tuple[float, float]:
    """Returns the seconds to import the score onto a figure in the scene, and to reload an edit."""
    figures: list[Any] = []

    def prepare() -> None:
        empty_scene()
        path.write_text(text, "utf-8")
        figure = loaded(file).object if file else api.add_figure(skin="SMOOTH").armatures[0]
        figures[:] = [figure]

    (importing,) = seconds(lambda: api.import_file(path, onto=figures[0]), before=prepare, rounds=2)
    change = partial(path.write_text, text.replace(*_CHANGE, 1), "utf-8")
    (editing,) = seconds(partial(api.reload, figures[0]), before=change, rounds=1)
    return importing, editing


def _last_dance(name: str) -> Iterator[Result]:
    """Measures the character in the scene. The adage never leaves the floor."""
    (armature,) = (each for each in bpy.data.objects if each.type == "ARMATURE")
    skins = [each for each in bpy.data.objects if each.find_armature() == armature]
    first, last = played_span(armature)
    heights = []
    for frame in range(int(first), int(last), 3):
        go_to(frame)
        heights.append(min(map(_lowest, skins)))
    yield Result(
        f"the sole's distance from the floor, on {name}", max(map(abs, heights)), None, 5, "mm"
    )
    curves = (curve for holder in holders(armature) for curve in channels(holder.action).fcurves)
    keys = sum(len(curve.keyframe_points) for curve in curves)
    yield Result(f"the keys of the adage, on {name}", keys, None, _MOST_KEYS, "keys")


def _lowest(skin: Any) -> float:
    """In millimetres."""
    vertices = skin.evaluated_get(bpy.context.evaluated_depsgraph_get()).data.vertices
    points = np.empty((len(vertices), 3))
    vertices.foreach_get("co", points.ravel())
    height = np.array(skin.matrix_world)[2]
    return float(1000 * (points @ height[:3] + height[3]).min())
