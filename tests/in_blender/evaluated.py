"""What Blender evaluates, in NUDES coordinates."""

import bpy
import numpy as np
from PIL import Image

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
            rig = skin.find_armature().data.name
            self.members[skin] = {
                names[rig, skin.vertex_groups[int(group)].name]: groups == group
                for group in set(groups)
            }

    def at(self, frame):
        go_to(frame)
        found = {}
        for skin, members in self.members.items():
            points = vertices(skin)
            found |= {part: points[chosen] for part, chosen in members.items()}
        return found


def middle(points):
    """Of one ellipsoid's vertices."""
    return (points.min(axis=0) + points.max(axis=0)) / 2


def off_surface(points, centre, axes, sizes):
    """How far the farthest point is from the ellipsoid."""
    squares = np.maximum(np.abs(sizes), 1e-3) ** 2
    local = np.abs((points - centre) @ axes) + 1e-6
    # The nearest point is local * squares / (squares + t), for the t that puts it on the surface.
    low, high = (
        np.full((len(local), 1), -squares.min()),
        np.full((len(local), 1), 1e3 * squares.max()),
    )
    for _ in range(50):
        t = (low + high) / 2
        nearest = local * squares / (squares + t)
        outside = (nearest**2 / squares).sum(axis=1, keepdims=True) > 1
        low, high = np.where(outside, t, low), np.where(outside, high, t)
    return np.linalg.norm(local - nearest, axis=1).max()


def worst_error(motion, samples=None):
    """How far any vertex is, in any sample, from where its ellipsoid should carry it.

    Each vertex keeps its place on the unit sphere, which is found where the part is largest.
    """
    parts, shapes = Parts(), motion.orientations * np.abs(motion.semi_axes)[..., None, :]
    fullest = np.abs(motion.semi_axes).min(axis=2).argmax(axis=0)
    references = {sample: parts.at(motion.frames[sample]) for sample in set(fullest)}
    on_sphere = {}
    for part, (name, sample) in enumerate(zip(motion.parts, fullest, strict=True)):
        points = references[sample][name]
        local = (points - middle(points)) @ np.linalg.pinv(shapes[sample, part]).T
        on_sphere[name] = local / np.linalg.norm(local, axis=1, keepdims=True)
    worst = 0
    for sample in range(len(motion.frames)) if samples is None else samples:
        found = parts.at(motion.frames[sample])
        for part, name in enumerate(motion.parts):
            shape = [array[sample, part] for array in motion.ellipsoids()]
            carried = on_sphere[name] @ shapes[sample, part].T + shape[0]
            error = np.linalg.norm(found[name] - carried, axis=1).max()
            if error >= 1:
                error = max(
                    off_surface(found[name][::23], *shape), *np.abs(middle(found[name]) - shape[0])
                )
            worst = max(worst, error)
    return worst


def fcurves(action):
    return list(action.layers[0].strips[0].channelbags[0].fcurves)


def bone_point(rig, name, end="head"):
    return TO_NUDES @ np.array(rig.matrix_world @ getattr(rig.pose.bones[name], end))


def census():
    kinds = ("objects", "collections", "armatures", "meshes", "metaballs", "materials", "actions")
    return {
        kind: sorted(getattr(bpy.data, kind).keys())
        for kind in (*kinds, "images", "cameras", "scenes")
    }


def picture(path):
    return np.array(Image.open(path).convert("RGB")).astype(int)
