"""Writing a motion for other programs: glTF, FBX and BVH."""

import tempfile
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from ...files import remove_stale, replacing, write_series
from ...geometry.arrays import Floats
from ...loading import need_blender
from ...motion.cues import HAND_KINDS
from ...motion.motion import Motion, is_constant
from ...problems import Notice, listed
from ..arguments import checked_skin
from ..inputs.read import unshown
from ..scene.import_file import import_file

if TYPE_CHECKING:
    import bpy

EXPORTED = (".glb", ".fbx", ".bvh")


def export(motion: Motion, target: Path, skin: str, fps: float, **options: Any) -> list[Notice]:
    """`options` are those of `import_file`. Gives the warnings."""
    suffix, skin = target.suffix.lower(), checked_skin(skin)
    losses = _losses(motion, suffix, skin)
    left_out = []
    if suffix == ".bvh":
        left_out = unshown(motion, hands=True, why="a BVH file has no face")
        options["face"] = False
        motion = replace(motion, cues=tuple(c for c in motion.cues if c.kind in HAND_KINDS))
    need_blender()
    from ...blender.io import export as exporters
    from ...blender.scenes import scratch_scene

    with scratch_scene(Path(motion.source).stem, fps) as scene:
        imported = import_file(
            motion,
            music=False,
            skin="ELLIPSOID" if suffix == ".bvh" else skin.replace("METABALL", "SMOOTH"),
            # An FBX take starts at time 0, which Blender's importer calls frame 1.
            frame_start=0 if suffix == ".fbx" else 1,
            fit_scene=True,
            **options,
        )
        exporters.remove_camera(imported.camera)
        notices = imported.notices + left_out + [Notice(loss, str(target)) for loss in losses]
        if suffix == ".bvh":
            return notices + _write_skeletons(motion, scene, imported.armatures, target)
        with replacing(target) as scratch:
            (exporters.write_glb if suffix == ".glb" else exporters.write_fbx)(scene, scratch)
    return notices


def _losses(motion: Motion, suffix: str, skin: str) -> list[str]:
    def changes(array: Floats) -> bool:
        return not is_constant(array) and bool(np.ptp(array, axis=0).max() > 1e-3)

    if suffix == ".bvh":
        found = {
            "a BVH file has no skin": skin != "ELLIPSOID",
            "a BVH file has no sizes, so growth only moves the joints": changes(motion.semi_axes),
        }
    else:
        found = {
            "live metaballs cannot be exported, so the skin is SMOOTH": skin == "METABALL",
            "changes of colour, opacity and texture are not exported": changes(motion.colours)
            or changes(motion.opacities)
            or any(texture.frame > motion.frames[0] for texture in motion.textures),
        }
    return [loss for loss, applies in found.items() if applies]


def _write_skeletons(
    motion: Motion, scene: "bpy.types.Scene", armatures: "list[bpy.types.Object]", target: Path
) -> list[Notice]:
    """A BVH file holds one skeleton, so the second goes in NAME.2.bvh, and so on."""
    from ...blender.io import export as exporters

    groups = motion.figure.groups
    by_size = sorted(range(len(groups)), key=lambda number: -len(groups[number]))
    chosen = (
        [groups.index(parts) for parts in motion.dancers]
        or [number for number in by_size if exporters.moves(armatures[number])]
        or by_size[:1]
    )
    paths = [target, *(target.with_stem(f"{target.stem}.{n + 2}") for n in range(len(chosen) - 1))]
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder, "skeleton.bvh")

        def contents(number: int) -> bytes:
            exporters.write_bvh(scene, armatures[number], scratch)
            return scratch.read_bytes()

        write_series(target, paths, map(contents, chosen))
    remove_stale(target, paths)
    titles = [motion.figure.only(group)[0].title for group in groups]
    notices = [
        Notice(f"holds {titles[number]!r}, as a BVH file has one skeleton", str(path), None, False)
        for number, path in zip(chosen, paths, strict=True)
        if len(paths) > 1
    ]
    if still := [title for number, title in enumerate(titles) if number not in chosen]:
        notices.append(Notice(f"scenery is left out: {listed(still, 'and')}", str(target)))
    return notices
