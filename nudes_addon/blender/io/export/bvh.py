"""Writes one skeleton as motion capture has it: y up, and from the hips, which carry the travel.

Blender's own exporter finds its angles in single precision, and so is degrees out for a joint that
is bent by a right angle, as a pointed foot is.
"""

from collections.abc import Iterator

import numpy as np

from ....geometry.arrays import Floats, apply, transposed
from ....geometry.eulers import continuous_eulers
from .takes import ROOT, STILL, Skeleton
from .transforms import Channels, rigid

_HIPS = ROOT + 1  # The file has no root bone, and begins with the next.
_ZXY = (2, 0, 1)
_POSITIONS = "Xposition Yposition Zposition"
_ROTATIONS = "Zrotation Xrotation Yrotation"


def bvh_text(skeleton: Skeleton, channels: Channels, fps: float) -> str:
    """The skeleton must have one bone on its root. Every joint has positions if any ever slides."""
    poses = rigid(channels.poses(skeleton.parents))
    poses[:, ROOT] = np.eye(4)
    # In BVH, every bone at rest has the axes of the world.
    turns = poses[..., :3, :3] @ transposed(skeleton.rest[:, :3, :3])
    to_parents = transposed(turns[:, skeleton.parents])
    heads = poses[..., :3, 3]
    places = apply(to_parents, heads - heads[:, skeleton.parents])
    angles = np.degrees(continuous_eulers(to_parents @ turns, _ZXY))
    offsets = skeleton.rest[:, :3, 3] - skeleton.rest[skeleton.parents, :3, 3]
    offsets[_HIPS] = 0
    slides = np.abs(places - offsets)[:, _HIPS + 1 :].max(initial=0) > STILL

    columns = []
    for bone in _depth_first(skeleton, _HIPS):
        if slides or bone == _HIPS:
            columns.append(places[:, bone])
        columns.append(angles[:, bone])
    lines = ["HIERARCHY", *_joint_lines(skeleton, _HIPS, offsets, slides), "MOTION"]
    lines += [f"Frames: {len(poses)}", f"Frame Time: {1 / fps:.6f}"]
    return "\n".join([*lines, *map(_numbers, np.hstack(columns)), ""])


def _children(skeleton: Skeleton, bone: int) -> list[int]:
    return [child for child, parent in enumerate(skeleton.parents) if parent == bone]


def _depth_first(skeleton: Skeleton, bone: int) -> Iterator[int]:
    yield bone
    for child in _children(skeleton, bone):
        yield from _depth_first(skeleton, child)


def _joint_lines(skeleton: Skeleton, bone: int, offsets: Floats, slides: bool) -> list[str]:
    channels = f"6 {_POSITIONS} {_ROTATIONS}" if slides or bone == _HIPS else f"3 {_ROTATIONS}"
    inner = [f"OFFSET {_numbers(offsets[bone])}", f"CHANNELS {channels}"]
    children = _children(skeleton, bone)
    for child in children:
        inner += _joint_lines(skeleton, child, offsets, slides)
    if not children:
        tail = skeleton.rest[bone, :3, 1] * skeleton.lengths[bone]
        inner += ["End Site", "{", f"\tOFFSET {_numbers(tail)}", "}"]
    heading = f"{'ROOT' if bone == _HIPS else 'JOINT'} {skeleton.bones[bone]}"
    return [heading, "{", *(f"\t{line}" for line in inner), "}"]


def _numbers(values: Floats) -> str:
    return " ".join(f"{value:.6f}" for value in values.tolist())
