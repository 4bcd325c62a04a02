"""Makes a user's humanoid armature a Rig, so that all that moves a figure can move it.

A figure is measured from it and stored on it, and its own bones are marked as that figure's parts.
Its rest pose, its meshes and its object stay as they are.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import pairwise

import bpy
import numpy as np
from bpy.types import Armature, Object

from ...body.fingers import THUMB
from ...body.humanoid import ARMS, LEGS
from ...body.rest import Rest
from ...body.skeletons.bone_map import Skeleton
from ...body.skeletons.digits import find_digits, find_twists
from ...body.skeletons.measure import Body, measured
from ...geometry.arrays import Floats, length, unit
from ...geometry.rotations import shortest_turn
from ...problems import NudesError
from .. import space, stored
from ..animation.body_controls import constraints_on, mute_drivers, turn_by_quaternions
from ..context import view_layer
from ..rig.rig import DIGIT_KEY, FRAME_KEY, PART_KEY, STAGE_KEY, TWIST_KEY, Rig
from ..rig.skeletons import bones_of, skeleton_of
from ..sources.source import digest, holders
from ..typed import armature_data
from . import rigify
from .body_bones import body_bones_of, head_of, remove_added_bones
from .segment_meshes import SegmentMesh, segment_meshes
from .stance import FEET, UP, floor_of, sole_points, way_up

_MILLIMETRE = 0.001
# Metres. A character outside this range is a toy or a giant, and jumps as one of a usual size does.
_STATURES, _USUAL_STATURE = (0.8, 2.6), 1.7
_MOST_UNEVEN_SCALE = 1.01
_LEAST_TOE_POINTS = 8
_SAMPLES = 600  # Points on each part's surface.


def adopted(armature: Object, model: Rest) -> Rig:
    """Return the armature's rig. A character is measured if it is new, or has been changed.

    Its joints take the limits of the `model`'s.
    """
    rig = Rig.of(armature)
    if rig and (not rig.is_character or rig.setting("character") == _fingerprint(armature)):
        return rig
    return _adopt(armature, model)


@contextmanager
def on_trial(armature: Object | None) -> Iterator[None]:
    """If the block fails, a character that it has adopted is as it was before."""
    is_new = armature is not None and Rig.of(armature) is None
    try:
        yield
    except Exception:
        if armature and is_new:
            _release(armature)
        raise


def _release(armature: Object) -> None:
    data = armature_data(armature)
    stored.forget(data)
    for key in (FRAME_KEY, STAGE_KEY):
        data.pop(key, None)
    _unmark(data)
    remove_added_bones(armature)


def _unmark(data: Armature) -> None:
    for bone in data.bones:
        for key in (PART_KEY, DIGIT_KEY, TWIST_KEY):
            bone.pop(key, None)


def _fingerprint(armature: Object) -> str:
    """Return what changes with the bones, their map or the size of the meshes."""
    bones = [(bone.name, *bone.head_local.to_tuple(5)) for bone in armature_data(armature).bones]
    meshes = [each for each in bpy.data.objects if each.find_armature() == armature]
    sizes = sorted(len(getattr(each.data, "vertices", ())) for each in meshes)
    return digest(repr((bones, sorted(bones_of(armature).items()), sizes)))


def _adopt(armature: Object, model: Rest) -> Rig:
    _check(armature)
    view_layer().update()
    bones = body_bones_of(armature)
    skeleton = skeleton_of(armature)
    joints = {part: head_of(skeleton, name) for part, name in bones.keyed.items()}
    meshes = segment_meshes(armature, bones.fleshed, joints)
    surface = _sampled(meshes, joints)
    for side in "lr":
        _merge(surface, f"{side}clav", "shldrs")
        if not _are_toes(joints, surface, side):
            _merge(surface, f"{side}toes", f"{side}foot")
            joints.pop(f"{side}toes", None)

    feet = [surface[part] for part in FEET if part in surface]
    axes = _body_axes(joints, feet)
    heights = np.concatenate([*surface.values(), list(joints.values())]) @ axes[:, 2]
    stature = float(np.ptp(heights))
    unit_size = _MILLIMETRE * (
        1 if _STATURES[0] < stature < _STATURES[1] else stature / _USUAL_STATURE
    )

    def in_nudes(points: Floats) -> Floats:
        return space.from_points((points - joints["pelvis"]) @ axes, unit_size)

    body = Body(
        armature.name,
        {part: in_nudes(place) for part, place in joints.items()},
        bones.spine,
        {part: in_nudes(points) for part, points in surface.items()},
        {hand: space.from_points(line @ axes) for hand, line in _knuckles(skeleton, bones.fleshed)},
    )
    rest = measured(body, model)
    keyed = {part: bones.keyed[part] for part in joints}
    _store(armature, rest, keyed, axes, unit_size, floor_of(armature, joints, feet))
    rig = Rig.of(armature)
    assert rig
    _mark_digits_and_twists(rig, skeleton, bones.fleshed, axes)
    _take_over(rig)
    return rig


def _take_over(rig: Rig) -> None:
    """Have the body's bones go by our keys alone, and note the switches that a dance must key."""
    armature = rig.object
    keyed = {rig.pose_bone(bone) for bone in rig.bones().values()}
    if rigify.is_rigify(armature):
        # The constraints and drivers of its other bones are the rig's mechanism.
        body = keyed
        settings = [*rigify.required_settings(armature), *rigify.forward_kinematics(armature)]
        controls = [
            (bone.path_from_id() + path, value, bone.name) for bone, path, value in settings
        ]
    else:
        body = keyed.union(*(bone.parent_recursive for bone in keyed))
        controls = []
    for owner, constraint in constraints_on(armature, body):
        controls.append((constraint.path_from_id("mute"), 1, owner.name))
    rig.store(controls=controls)
    mute_drivers(armature, body)
    for bone in body:
        bone.matrix_basis.identity()
    twists = [rig.pose_bone(bone) for bone in rig.armature.bones if bone.get(TWIST_KEY)]
    actions = dict.fromkeys(holder.action for holder in holders(armature) if holder.action)
    turn_by_quaternions([*keyed, *twists], actions)


def _check(armature: Object) -> None:
    if armature.library or armature_data(armature).library or armature.override_library:
        raise NudesError(f"{armature.name!r} is linked from another file; make it local first")
    sizes = np.array(armature.matrix_world.to_scale())
    if armature.matrix_world.is_negative or max(sizes) > _MOST_UNEVEN_SCALE * min(sizes):
        raise NudesError(f"{armature.name!r} is mirrored or stretched; apply its scale first")


def _merge(surface: dict[str, Floats], part: str, into: str) -> None:
    if part in surface:
        surface[into] = np.vstack([surface.pop(part), surface.get(into, np.empty((0, 3)))])


def _are_toes(joints: dict[str, Floats], surface: dict[str, Floats], side: str) -> bool:
    """Whether a toe bone bends any flesh, and is not only the end of the foot's bone."""
    points = surface.get(f"{side}toes", ())
    if f"{side}toes" not in joints or len(points) < _LEAST_TOE_POINTS:
        return False
    ahead = unit((joints[f"{side}toes"] - joints[f"{side}foot"]) * (1, 1, 0))
    reach = (np.asarray(points) - joints[f"{side}toes"]) @ ahead
    return bool(reach.min() + reach.max() > 0)


def _knuckles(skeleton: Skeleton, bones: dict[str, str]) -> Iterator[tuple[str, Floats]]:
    """Yield each hand that has fingers, and the line across them toward the thumb."""
    for hand in ("lhand", "rhand"):
        digits = find_digits(skeleton, skeleton.names.index(bones[hand]), thumbward=None)
        bases = [skeleton.heads[chain[0]] for digit, chain in digits.items() if digit != THUMB]
        if len(bases) > 1:
            yield hand, bases[0] - bases[-1]


def _sampled(meshes: dict[str, SegmentMesh], joints: dict[str, Floats]) -> dict[str, Floats]:
    """Return each part's points in the world. Large faces get more, so that none is overlooked."""
    surface = {}
    for part, mesh in meshes.items():
        corners = mesh.points[mesh.triangles]
        areas = np.cumsum(length(np.cross(*(corners[:, 1:] - corners[:, :1]).swapaxes(0, 1))))
        faces = np.searchsorted(areas, np.linspace(0, areas[-1], _SAMPLES))
        weights = np.random.default_rng(0).dirichlet(np.ones(3), _SAMPLES)
        inside = np.einsum("nc,ncx->nx", weights, corners[faces.clip(max=len(areas) - 1)])
        # A sole meets the floor at its corners, so a foot has those.
        points = sole_points(meshes, joints, part) if part in FEET else inside
        surface[part] = points + joints[part]
    return surface


def _body_axes(joints: dict[str, Floats], feet: list[Floats]) -> Floats:
    """Return the character's left, back and up in the world, which are a figure's X, Y and Z."""
    up = way_up(joints, feet)
    backward = unit(np.cross(up, joints["lthigh"] - joints["rthigh"]))
    return np.column_stack([np.cross(backward, up), backward, up])


def _mark_digits_and_twists(
    rig: Rig, skeleton: Skeleton, bones: dict[str, str], axes: Floats
) -> None:
    numbers = {part: skeleton.names.index(name) for part, name in bones.items()}
    for side in "lr":
        hand = rig.rest.orientations[rig.rest.roles.parts[f"{side}hand"]]
        thumbward = axes @ space.points(hand[:, 2])
        for digit, chain in find_digits(skeleton, numbers[f"{side}hand"], thumbward).items():
            for joint, bone in enumerate(chain):
                rig.armature.bones[bone][DIGIT_KEY] = f"{side}{digit}{joint}"
        for limb, end in (*pairwise(ARMS[side]), *pairwise(LEGS[side])):
            for bone in find_twists(skeleton, numbers[limb], numbers[end]):
                rig.armature.bones[bone][TWIST_KEY] = limb


def _store(
    armature: Object,
    rest: Rest,
    bones: dict[str, str],
    axes: Floats,
    unit_size: float,
    floor: float,
) -> None:
    """`axes` are the figure's in the world, and `unit_size` is the metres in one NUDES unit."""
    data = armature_data(armature)
    world = np.array(armature.matrix_world)
    size = armature.matrix_world.median_scale
    scale = unit_size / size
    pelvis = np.array(data.bones[bones["pelvis"]].head_local)
    frame = np.eye(4)
    frame[:3, :3] = np.linalg.inv(world[:3, :3] / size) @ axes
    frame[:3, 3] = pelvis - frame[:3, :3] @ space.points(rest.heads()[rest.root], scale)
    stage = np.eye(4)
    into_armature = np.linalg.inv(world[:3, :3])
    stage[:3, :3] = size * into_armature @ shortest_turn(axes[:, 2], UP) @ axes
    stage[:3, 3] = into_armature @ (world[:3, :3] @ pelvis * (1, 1, 0) + (floor - world[2, 3]) * UP)

    _unmark(data)
    for part, name in bones.items():
        data.bones[name][PART_KEY] = part
    data[FRAME_KEY] = frame.ravel().tolist()
    data[STAGE_KEY] = stage.ravel().tolist()
    settings = {"template": stored.rest_data(rest), "proportions": {}, "scale": scale}
    stored.save(
        data, settings | {"character": _fingerprint(armature), "lift": 0.0, "loose": [], "skin": ""}
    )
