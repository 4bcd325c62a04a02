"""Reads a `Take` from what Blender evaluates, so that strips, constraints and drivers all count."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import bpy
import numpy as np
from bpy.types import Key, Object, ShapeKey

from ....geometry.arrays import Floats, length
from ....problems import NudesError
from ...animation.playback import pose_matrices
from ...rig.skeletons import bones_of
from ...scenes import at_frame, frame_rate, go_to
from ...typed import armature_data, current_scene, pose_bones
from .kept_bones import deforming_bones, hierarchy, part_bones, root_name
from .surfaces import carrier_of, deformer_of, shape_keys_of, weighted_groups
from .takes import ROOT, Skeleton, Take, Weights, unused_name, varies
from .transforms import ON_FLOOR, placed, rigid

_Z_UP_TO_Y_UP = np.array([[1.0, 0, 0, 0], [0, 0, 1, 0], [0, -1, 0, 0], [0, 0, 0, 1]])
_ADDED_BONE_LENGTH = 0.1  # metres; no file stores it
_MOST_BONE_FRAMES = 5_000_000  # Every pose of every bone is held in memory at once.
_RIGID = 1e-4  # An object that moves by less against a bone is fixed to it.
_HUMAN_ROLES = {"pelvis", "lthigh", "rthigh", "lfoot", "rfoot", "head"}


class Piece(NamedTuple):
    """An object that is seen, and what moves it in the file."""

    source: Object
    bind: Floats  # from its own space to the world, with its skeleton at rest
    skeleton: int | None = None  # the one that it belongs to
    is_still: bool = False  # whether it stays where it is, with no bone to move it
    carrier: str | None = None  # the bone that carries it whole, if it has no weights of its own
    groups: frozenset[str] = frozenset()  # those of its vertex groups that deform it


@dataclass
class _Bones:
    """A skeleton while it is gathered. Each bone has its skinning matrix in every frame."""

    armature: Object
    names: list[str] = field(default_factory=list)
    parents: list[int] = field(default_factory=list)
    rest: list[Floats] = field(default_factory=list)
    lengths: list[float] = field(default_factory=list)
    moves: list[Floats] = field(default_factory=list)

    def add(self, name: str, parent: int, rest: Floats, size: float, moves: Floats) -> None:
        self.names.append(name)
        self.parents.append(parent)
        self.rest.append(rigid(rest))
        self.lengths.append(size)
        self.moves.append(moves)

    def skeleton(self) -> Skeleton:
        roles = bones_of(self.armature)
        rest = np.array(self.rest)
        # The pelvis of a rig with controls is not kept, but the body hangs on its deforming twin.
        tops = [bone for bone, parent in enumerate(self.parents) if parent == ROOT] or [ROOT]
        hips = max(tops, key=self._family_size)
        if roles.get("pelvis") in self.names:
            hips = self.names.index(roles["pelvis"])
        return Skeleton(
            self.armature.name,
            tuple(self.names),
            tuple(self.parents),
            rest,
            np.array(self.lengths),
            hips,
            roles.keys() >= _HUMAN_ROLES,
        )

    def _family_size(self, top: int) -> int:
        family = {top}
        for bone, parent in enumerate(self.parents):
            if parent in family:
                family.add(bone)
        return len(family)


class _Played(NamedTuple):
    """Each array runs over the frames."""

    worlds: dict[Object, Floats]
    poses: dict[Object, Floats]  # of the kept bones, in the armature's space
    weights: Weights


def sample(
    name: str, armatures: Sequence[Object], surfaces: Sequence[Object], parts_only: bool = False
) -> tuple[Take, list[Piece]]:
    """Play the current scene's range. With `parts_only`, a figure has one bone for each part."""
    trees = {
        armature: hierarchy(
            armature, part_bones(armature) if parts_only else _kept(armature, surfaces)
        )
        for armature in armatures
    }
    played = _play(trees, surfaces)
    gathered = [_gather(armature, tree, played) for armature, tree in trees.items()]
    pieces = [_piece(surface, played.worlds[surface], gathered) for surface in surfaces]
    skeletons = [bones.skeleton() for bones in gathered]
    poses = [np.stack(bones.moves, axis=1) @ np.array(bones.rest) for bones in gathered]
    return Take(name, frame_rate(), skeletons, poses, played.weights), pieces


def _kept(armature: Object, surfaces: Iterable[Object]) -> set[str]:
    weighted, carriers = set(), set()
    for surface in surfaces:
        if deformer_of(surface) == armature:
            weighted |= weighted_groups(surface)
        elif (carrier := carrier_of(surface)) and carrier[0] == armature:
            carriers.add(carrier[1])
    return deforming_bones(armature, weighted, carriers)


def _play(trees: dict[Object, dict[str, str | None]], surfaces: Sequence[Object]) -> _Played:
    scene = current_scene()
    frames = range(scene.frame_start, scene.frame_end + 1)
    if len(frames) * sum(map(len, trees.values())) > _MOST_BONE_FRAMES:
        raise NudesError(
            f"a clip's frames times its bones would be over the limit of {_MOST_BONE_FRAMES:,}; "
            "export a part of it, or fewer frames a second"
        )
    rows = {each: [pose_bones(each).find(name) for name in tree] for each, tree in trees.items()}
    worlds = {each: np.empty((len(frames), 4, 4)) for each in (*trees, *surfaces)}
    poses = {each: np.empty((len(frames), len(rows[each]), 4, 4)) for each in trees}
    shaped = {each: keys for each in surfaces if (keys := shape_keys_of(each))}
    values = {each: np.empty((len(frames), len(shaped[each].key_blocks)), "f") for each in shaped}
    with at_frame(frames[0]):
        for number, frame in enumerate(frames):
            go_to(frame)
            graph = bpy.context.evaluated_depsgraph_get()
            for each, matrices in worlds.items():
                matrices[number] = each.evaluated_get(graph).matrix_world
            for each, matrices in poses.items():
                matrices[number] = pose_matrices(each.evaluated_get(graph))[rows[each]]
            for each, keys in shaped.items():
                evaluated = keys.evaluated_get(graph)
                evaluated.key_blocks.foreach_get("value", values[each][number])
    weights = {
        surfaces.index(each): _by_key(keys, values[each].astype(float))
        for each, keys in shaped.items()
    }
    return _Played({each: _Z_UP_TO_Y_UP @ world for each, world in worlds.items()}, poses, weights)


def _by_key(keys: Key, values: Floats) -> dict[str, Floats]:
    blocks: list[ShapeKey] = list(keys.key_blocks)
    return {
        block.name: column
        for block, column in zip(blocks, values.T, strict=True)
        if block != keys.reference_key and not block.mute
    }


def _gather(armature: Object, tree: dict[str, str | None], played: _Played) -> _Bones:
    """The armature's turn and size in the first frame become part of its rest pose."""
    world = played.worlds[armature]
    if not np.linalg.det(world[0]):
        raise NudesError(f"{armature.name!r} has a scale of 0 in the first frame")
    gathered = _Bones(armature)
    root = placed(world[0, :3, 3] * ON_FLOOR)
    unmoved = np.tile(np.eye(4), (len(world), 1, 1))
    gathered.add(
        unused_name(root_name(armature, tree), list(tree)), -1, root, _ADDED_BONE_LENGTH, unmoved
    )
    for row, (name, parent) in enumerate(tree.items()):
        bone = armature_data(armature).bones[name]
        rest: Floats = world[0] @ np.array(bone.matrix_local)
        moves = world @ played.poses[armature][:, row] @ np.linalg.inv(rest)
        above = gathered.names.index(parent) if parent else ROOT
        gathered.add(name, above, rest, bone.length * float(length(rest[:3, 1])), moves)
    return gathered


def _piece(surface: Object, world: Floats, gathered: list[_Bones]) -> Piece:
    """An object that moves in a way of its own, as one that is picked up does, is given a bone."""
    numbers = {bones.armature: number for number, bones in enumerate(gathered)}
    deformer = deformer_of(surface)
    if deformer and deformer in numbers:
        groups = frozenset(bone.name for bone in armature_data(deformer).bones if bone.use_deform)
        return Piece(surface, world[0], numbers[deformer], groups=groups)
    carrier = carrier_of(surface)
    owner = carrier[0] if carrier else surface.parent
    own_number = numbers.get(owner) if owner else None
    number = own_number or 0
    bones, parent = gathered[number], ROOT
    if carrier and own_number is not None:
        parent = bones.names.index(carrier[1])
        binds = np.linalg.pinv(bones.moves[parent]) @ world
        if np.ptp(binds, axis=0).max() < _RIGID:
            return Piece(surface, binds[0], number, carrier=carrier[1])
    elif not varies(world):
        return Piece(surface, world[0], own_number, is_still=True)
    name = unused_name(f"{surface.name}_bone", bones.names)
    # It may begin with no size, so it is bound as it is when it is largest.
    largest = np.abs(np.linalg.det(world)).round(6).argmax()
    moves = world @ np.linalg.pinv(world[largest])
    bones.add(name, parent, world[largest], _ADDED_BONE_LENGTH, moves)
    return Piece(surface, world[largest], number, carrier=name)
