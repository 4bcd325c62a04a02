"""Importing NUDES scripts."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from nudes_addon import api
from nudes_addon.blender import compat
from nudes_addon.blender.animation.fcurves import Curve, write_curves
from nudes_addon.blender.typed import required

from .measuring import LINEAR, SHARED, Result, empty_scene, megabytes, seconds

_REAL = SHARED / "nudes/scripts"


def measure() -> Iterator[Result]:
    with tempfile.TemporaryDirectory() as folder:
        if _REAL.exists():
            yield from _against_bvh(_REAL / "beauty.n", Path(folder, "beauty.bvh"))
            for name in ("beauty.n", "barn.n", "rev.n"):
                yield Result(
                    f"read and perform {name}", seconds(partial(api.read_motion, _REAL / name))[0]
                )
        yield from _growth(Path(folder))


def _against_bvh(script: Path, bvh: Path) -> Iterator[Result]:
    empty_scene()
    imported = api.import_file(script)
    bvh.write_text(_bvh_like(imported.armatures, int(imported.frames[1])), encoding="utf-8")
    actions = [_curves(required(armature.animation_data).action) for armature in imported.armatures]

    def write_keys() -> None:
        for curves in actions:
            owner = bpy.data.objects.new("keyed", None)
            write_curves(compat.assign_new_action(owner, "keyed"), curves)

    ours, keys, theirs = seconds(
        partial(api.import_file, script),
        write_keys,
        partial(bpy.ops.import_anim.bvh, filepath=str(bvh)),
        rounds=9,
    )
    yield Result("import beauty.n, against Blender's BVH importer", ours, theirs, 1.5)
    yield Result("write its keys, against the same", keys, theirs, 0.2)


def _curves(action: Any) -> list[Curve]:
    curves = []
    for each in compat.channels(action).fcurves:
        frames, values = np.array([key.co for key in each.keyframe_points]).T
        group = required(each.group).name
        curves.append(Curve(each.data_path, each.array_index, frames, values, group))
    return curves


def _bvh_like(armatures: list[Any], frames: int) -> str:
    """As many bones and frames, as a capture has them: the root moves, and the others turn."""

    def joint(bone: Any) -> str:
        inner = "".join(map(joint, bone.children)) or "End Site\n{\nOFFSET 0 1 0\n}\n"
        turns = "CHANNELS 3 Zrotation Xrotation Yrotation"
        return f"JOINT {bone.id_data.name}{bone.name}\n{{\nOFFSET 0 1 0\n{turns}\n{inner}}}\n"

    tops = [bone for armature in armatures for bone in armature.data.bones[0].children]
    moves = "CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation"
    text = f"HIERARCHY\nROOT root\n{{\nOFFSET 0 0 0\n{moves}\n{''.join(map(joint, tops))}}}\n"
    channels = 6 + 3 * text.count("JOINT ")
    values = 30 * np.sin(np.arange(frames)[:, None] / 20 + np.arange(channels))
    rows = "\n".join(" ".join(f"{value:.3f}" for value in row) for row in values)
    return f"{text}MOTION\nFrames: {frames}\nFrame Time: 0.05\n{rows}\n"


def _growth(folder: Path) -> Iterator[Result]:
    jobs = []
    for figures, frames in ((3, 400), (3, 4000), (30, 400)):
        path = folder / f"{figures}x{frames}.n"
        path.write_text(_troupe(figures, frames), encoding="utf-8")
        jobs.append(partial(api.import_file, path))
    times, memories = seconds(*jobs, rounds=3), [megabytes(job) for job in jobs]
    for number, what in ((1, "frames"), (2, "ellipsoids")):
        yield Result(f"time at ten times the {what}", times[number], times[0], LINEAR)
        yield Result(f"memory at ten times the {what}", memories[number], memories[0], LINEAR, "MB")


def _troupe(figures: int, frames: int) -> str:
    """Five-armed figures of 21 parts that wave and travel, with new lines for every 20 frames."""
    lines = []
    for f in range(figures):
        lines += [f"figure f{f} 1 f{f}hub", f"ellipsoid f{f}hub 60 60 60"]
        for part in range(20):
            parent = f"f{f}p{part - 1}" if part % 4 else f"f{f}hub"
            lines.append(f"ellipsoid f{f}p{part} 20 80 20")
            lines.append(f"joint f{f}j{part} f{f}p{part} 0 70 0 {parent} {part} -70 0")
        for start in range(0, frames, 20):
            span = f"quadratic {start} {start + 20}"
            for part in range(start // 20 % 5, 20, 5):
                lines.append(
                    f"{span} flex f{f}p{part} f{f}j{part} {40 if start // 100 % 2 else -40}"
                )
            lines.append(f"{span} moveby f{f} world {f} 0 100")
        lines.append(f"repeat 0 {frames} ground f{f}")
    return "\n".join(lines)
