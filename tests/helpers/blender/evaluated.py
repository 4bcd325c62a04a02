"""What Blender evaluates, in NUDES coordinates."""

from dataclasses import replace

import bpy
import numpy as np
from PIL import Image

from nudes_addon.blender.rig.rig import Rig
from nudes_addon.motion.motion import Motion

TO_NUDES = 1000 * np.array([[-1, 0, 0], [0, 0, 1], [0, -1, 0]])


def go_to(frame):
    bpy.context.scene.frame_set(int(frame // 1), subframe=frame % 1)


def vertices(skin):
    evaluated = skin.evaluated_get(bpy.context.evaluated_depsgraph_get())
    mesh = evaluated.to_mesh()
    points = np.empty(3 * len(mesh.vertices), dtype="f")
    mesh.vertices.foreach_get("co", points)
    evaluated.to_mesh_clear()
    matrix = np.array(evaluated.matrix_world)
    return (points.reshape(-1, 3) @ matrix[:3, :3].T + matrix[:3, 3]) @ TO_NUDES.T


def meshes():
    return [
        each for each in bpy.context.scene.objects if each.type == "MESH" and each.vertex_groups
    ]


def part_of_bone():
    bones = (bone for armature in bpy.data.armatures for bone in armature.bones)
    return {(b.id_data.name, b.name): b.get("nudes_size") or b.get("nudes_part") for b in bones}


class Parts:
    """The vertices of each part of the ellipsoid skins in the scene."""

    def __init__(self):
        names, self.members = part_of_bone(), {}
        for skin in meshes():
            groups = np.array(
                [max(v.groups, key=lambda g: g.weight).group for v in skin.data.vertices]
            )
            # Each place counts once, for a glTF file repeats the vertices on a seam.
            places = np.array([vertex.co for vertex in skin.data.vertices])
            once = np.unique(np.column_stack([groups, places]), axis=0, return_index=True)[1]
            rig = skin.find_armature().data.name
            self.members[skin] = {
                names[rig, skin.vertex_groups[int(group)].name]: once[groups[once] == group]
                for group in set(groups)
            }

    def at(self, frame):
        go_to(frame)
        found = {}
        for skin, members in self.members.items():
            points = vertices(skin)
            found |= {part: points.take(chosen, axis=0) for part, chosen in members.items()}
        return found


def middle(points):
    """Of one ellipsoid's vertices."""
    return np.ones(len(points)) @ points / len(points)


def off_surface(points, centre, axes, sizes):
    """How far the farthest point is from its ellipsoid: one for all, or one for each."""
    squares = np.maximum(np.abs(sizes), 1e-3) ** 2 + np.zeros(points.shape)
    local = np.abs(np.einsum("...i,...ij->...j", points - centre, axes)) + 1e-6
    # The nearest point is local * squares / (squares + t), for the t that puts it on the surface.
    low, high = -squares.min(axis=1), np.sqrt((local**2 * squares).sum(axis=1))
    for _ in range(50):
        t = (low + high) / 2
        nearest = local * squares / (squares + t[:, None])
        outside = (nearest**2 / squares) @ np.ones(3) > 1
        low, high = np.where(outside, t, low), np.where(outside, high, t)
    return np.linalg.norm(local - nearest, axis=1).max()


def worst_error(motion, samples=None):
    """How far the mesh is, in any sample, from the motion's ellipsoids."""
    parts, worst = Parts(), 0
    for sample in range(len(motion.frames)) if samples is None else samples:
        found = parts.at(motion.frames[sample])
        clouds = [found[name] for name in motion.parts]
        # A different dozen of each part's vertices in each sample.
        chosen = (sample + np.linspace(0, [len(c) for c in clouds], 12, endpoint=False)).astype(int)
        points = [c[picks % len(c)] for c, picks in zip(clouds, chosen.T, strict=True)]
        shapes = (np.repeat(array[sample], 12, axis=0) for array in motion.ellipsoids())
        shifted = np.abs([middle(cloud) for cloud in clouds] - motion.centres[sample]).max()
        worst = max(worst, off_surface(np.vstack(points), *shapes), shifted)
    return worst


def fcurves(action):
    return list(action.layers[0].strips[0].channelbags[0].fcurves)


def bone_point(rig, name, end="head"):
    return TO_NUDES @ np.array(rig.matrix_world @ getattr(rig.pose.bones[name], end))


def census():
    kinds = ("objects", "collections", "armatures", "meshes", "metaballs", "materials", "actions")
    return {
        kind: sorted(getattr(bpy.data, kind).keys())
        for kind in (*kinds, "images", "cameras", "scenes", "texts")
    }


def picture(path):
    return np.array(Image.open(path).convert("RGB")).astype(int)


def poses(rig, frames):
    """By frame and part, the head and the tail of its bone, and a point to its side."""
    bones = sorted((b["nudes_part"], b.name) for b in rig.data.bones if "nudes_part" in b)
    found = []
    for frame in frames:
        go_to(frame)
        matrices = [rig.matrix_world @ rig.pose.bones[name].matrix for _, name in bones]
        found.append(
            np.array(matrices) @ np.array([[0, 0, 0, 1], [0, 0.1, 0, 1], [0.05, 0, 0, 1]]).T
        )
    return 1000 * np.array(found)[:, :, :3]


def keys(rig):
    curves = fcurves(rig.animation_data.action)
    return {(c.data_path, c.array_index): [k.co[:] for k in c.keyframe_points] for c in curves}


def text_named(ending):
    (text,) = (each for each in bpy.data.texts if each.name.endswith(ending))
    return text


def motion_of(rig, frames):
    """The figure's ellipsoids as its bones carry them in the world, with frames in seconds."""
    rest = Rig.of(rig).rest
    bones = {bone["nudes_part"]: bone for bone in rig.data.bones if "nudes_part" in bone}
    # A character's part that has no bone goes with the nearest that has.
    lines = ([rest.figure.parts[p] for p in rest.tree.lineage(n)] for n in sorted(rest.tree.order))
    bones, moves = [next(bones[name] for name in line if name in bones) for line in lines], []
    for frame in frames:
        go_to(frame)
        moves.append([rig.matrix_world @ rig.pose.bones[b.name].matrix for b in bones])
    moves = np.array(moves) @ np.linalg.inv([bone.matrix_local for bone in bones])
    turns = TO_NUDES @ moves[..., :3, :3] @ np.linalg.inv(TO_NUDES)
    centres, axes, _ = rest.ellipsoids()
    centres = (turns @ centres[..., None])[..., 0] + moves[..., :3, 3] @ TO_NUDES.T
    still = Motion.of_rest(rest).held(np.array(frames) / bpy.context.scene.render.fps)
    return replace(still, centres=centres, orientations=turns @ axes)
