"""Writes skinned figures and their clips, as one glTF or FBX file."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from ....geometry.arrays import Floats
from ....problems import NudesError
from ...scenes import scratch_scene
from ...typed import current_scene, required
from . import fbx_clips, gltf_clips
from .bind_scene import StandIns, add_piece, add_skeleton, pack_textures, set_shape, unconnected
from .clips import Clip, clip_of, moving_keys, shared_way
from .exporters import run_exporter
from .fbx_file import rewriting
from .fbx_names import name_objects
from .fbx_paths import remove_paths
from .options import ClipOptions
from .sampling import Piece
from .size_leaves import with_size_leaves
from .takes import ROOT, Skeleton, Take


def write_figures(
    takes: list[Take], pieces: list[Piece], options: ClipOptions, path: Path
) -> list[Clip]:
    """Write the first take's figures, which `pieces` clothe, with a clip for each take."""
    for take in takes[1:]:
        _check_same_figures(takes[0], take)
    takes = with_size_leaves(takes)
    first = takes[0]
    is_fbx = path.suffix.lower() == ".fbx"
    with scratch_scene(first.name, first.fps):
        stand_ins = StandIns()
        shifts = _shifts(first, options)
        skeletons, rebinds = [], []
        for number, (skeleton, shift) in enumerate(zip(first.skeletons, shifts, strict=True)):
            wanted = skeleton
            if is_fbx:
                wanted = unconnected(skeleton, [take.poses[number] for take in takes])
            skeletons.append(add_skeleton(stand_ins, replace(wanted, rest=shift @ wanted.rest)))
            rebinds.append(np.linalg.inv(shift @ skeleton.rest) @ skeletons[-1].rest)
        clips = [clip_of(_rebound(take, rebinds), skeletons, options) for take in takes]
        stage_shift = _start_shift(first, options)
        for piece in pieces:
            shift = stage_shift if piece.is_still else shifts[required(piece.skeleton)]
            add_piece(stand_ins, piece, shift, first)
        _set_resting_shapes(stand_ins, clips)
        (_write_fbx if is_fbx else _write_glb)(stand_ins, skeletons, clips, path)
    return clips


def _check_same_figures(first: Take, other: Take) -> None:
    def shapes(take: Take) -> dict[int, list[str]]:
        return {mesh: list(keys) for mesh, keys in take.weights.items()}

    pairs = zip(first.skeletons, other.skeletons, strict=False)
    is_same = len(first.skeletons) == len(other.skeletons) and all(a.is_like(b) for a, b in pairs)
    if not (is_same and shapes(first) == shapes(other)):
        raise NudesError(
            f"the clips {first.name!r} and {other.name!r} cannot share a file, as they do not "
            "have the same figures with the same bones; give one --figure, or export them apart"
        )


def _start_shift(take: Take, options: ClipOptions) -> Floats:
    """Return what takes the stage, as it is in the first frame, to where the clip has it."""
    shift: Floats = np.linalg.inv(shared_way(take, options).matrices()[0])
    return shift


def _shifts(take: Take, options: ClipOptions) -> list[Floats]:
    """Return what takes each skeleton to its place at rest. One alone stands at the origin."""
    if len(take.skeletons) == 1:
        return [np.linalg.inv(take.skeletons[0].rest[ROOT])]
    return [_start_shift(take, options)] * len(take.skeletons)


def _rebound(take: Take, rebinds: list[Floats]) -> Take:
    """Return the poses that move the skin as before, for bones that lie a little otherwise."""
    return take._replace(poses=[a @ b for a, b in zip(take.poses, rebinds, strict=True)])


def _set_resting_shapes(stand_ins: StandIns, clips: list[Clip]) -> None:
    """A shape key that never moves is part of the figure's look, and keeps its value."""
    for mesh, moving in moving_keys(clips).items():
        weights = clips[0].weights[mesh]
        values = {key: 0.0 if key in moving else float(weights[key][0]) for key in weights}
        set_shape(stand_ins.meshes[mesh], values)


def _write_glb(
    stand_ins: StandIns, skeletons: list[Skeleton], clips: list[Clip], path: Path
) -> None:
    run_exporter(
        "export_scene.gltf",
        path,
        export_format="GLB",
        use_active_scene=True,
        export_yup=False,  # It is so already.
        export_animations=False,
    )
    gltf_clips.add_clips(path, stand_ins, skeletons, clips)


def _write_fbx(
    stand_ins: StandIns, skeletons: list[Skeleton], clips: list[Clip], path: Path
) -> None:
    pack_textures(stand_ins)
    current_scene().frame_start = 0
    current_scene().frame_end = 1
    run_exporter(
        "export_scene.fbx",
        path,
        # With these two, the file states its unit and its axes, and no node is scaled or turned.
        apply_scale_options="FBX_SCALE_ALL",
        use_space_transform=False,
        use_mesh_modifiers=False,
        add_leaf_bones=False,
        bake_anim_use_all_actions=False,
        bake_anim_use_nla_strips=False,
        bake_anim_simplify_factor=0.0,
        path_mode="COPY",
        embed_textures=True,
    )
    with rewriting(path) as root:
        fbx_clips.add_clips(root, stand_ins, skeletons, clips)
        remove_paths(root)
        name_objects(root, stand_ins, skeletons)
