"""An armature made from a figure, and how its bones stand for the figure's parts."""

from dataclasses import dataclass
from typing import Any

import bpy
import numpy as np

from ...body.proportions import Proportions, instance_of
from ...body.rest import Rest
from ...geometry.arrays import Floats, Indices
from ...problems import NudesError
from .. import space, stored

PART_KEY = "nudes_part"  # on the bone that turns the part
SIZE_KEY = "nudes_size"  # on the leaf bone that resizes it, if it ever changes size
MIDDLE_KEY = "nudes_middle"  # on the bone that turns half as far, for a smooth skin
FINGER_KEY = "nudes_finger"  # on each bone of a finger
MATERIAL_KEY = "nudes_material"
SKIN_KEY = "nudes_skin"  # on each object of its skin


@dataclass(frozen=True, eq=False)
class Rig:
    """Valid until the next undo or file load, like the object that it holds."""

    object: Any
    rest: Rest
    scale: float

    @classmethod
    def of(cls, chosen: Any) -> "Rig | None":
        """The rig that an object is, or is a skin of."""
        armature = armature_of(chosen)
        if armature is None:
            return None
        data = stored.load(armature.data)
        rest = instance_of(stored.rest_from(data["template"]), Proportions(**data["proportions"]))
        return cls(armature, rest, data["scale"])

    @property
    def armature(self) -> Any:
        return self.object.data

    def setting(self, name: str, default: Any = None) -> Any:
        return stored.load(self.armature).get(name, default)

    def store(self, **settings: Any) -> None:
        stored.save(self.armature, stored.load(self.armature) | settings)

    def template(self) -> Rest:
        return stored.rest_from(self.setting("template"))

    def proportions(self) -> Proportions:
        return Proportions(**self.setting("proportions"))

    def bones(self, key: str = PART_KEY) -> dict[int, Any]:
        """By part. Found by what they store, so that the user may rename them."""
        numbers = {name: part for part, name in enumerate(self.rest.figure.parts)}
        return {numbers[b[key]]: b for b in self.armature.bones if b.get(key) in numbers}

    def whole_bones(self) -> dict[int, Any]:
        """For work that needs every part's."""
        if len(bones := self.bones()) < len(self.rest.figure.parts):
            raise NudesError(f"{self.object.name!r} has lost some of its bones")
        return bones

    def world_frames(self) -> Floats:
        """By part, the matrix of its centre and axes in the world, as it is now posed."""
        frames: Floats = np.array(self.object.matrix_world) @ self.part_moves() @ self.part_frames()
        return frames

    def deforming_bones(self) -> dict[int, Any]:
        return self.bones() | self.bones(SIZE_KEY)

    def materials(self) -> tuple[list[Any], Indices]:
        """Each one once, and by part the number of its own."""
        slots: dict[Any, int] = {}
        looks = np.zeros(len(self.rest.figure.parts), dtype=np.intp)
        for part, bone in sorted(self.bones().items()):
            looks[part] = slots.setdefault(bone.get(MATERIAL_KEY), len(slots))
        return list(slots) or [None], looks

    def part_frames(self) -> Floats:
        """By part, the matrix of its centre and axes in the armature at rest."""
        shape = self.rest.ellipsoids()
        frames = np.tile(np.eye(4), (len(shape.centres), 1, 1))
        frames[:, :3, :3] = space.rotations(shape.orientations)
        frames[:, :3, 3] = space.points(shape.centres, self.scale)
        return frames

    def part_moves(self) -> Floats:
        """By part, the matrix that takes it from rest to the present pose."""
        moves = np.tile(np.eye(4), (len(self.rest.figure.parts), 1, 1))
        for part, bone in self.deforming_bones().items():
            moves[part] = self.object.pose.bones[bone.name].matrix @ bone.matrix_local.inverted()
        return moves

    def orientations(self) -> Floats:
        """By part, in NUDES space, as it is now posed."""
        turns = np.tile(np.eye(3), (len(self.rest.figure.parts), 1, 1))
        for part, bone in self.bones().items():
            moved = self.object.pose.bones[bone.name].matrix @ bone.matrix_local.inverted()
            turns[part] = moved.to_quaternion().to_matrix()
        return space.from_rotations(turns) @ self.rest.orientations

    def centre_of_mass(self) -> tuple[float, float, float]:
        """In the world, as it is now posed. A part that has grown weighs more."""
        frames = self.part_moves() @ self.part_frames()
        masses = self.rest.figure.masses() * np.abs(np.linalg.det(frames)) + 1e-300
        x, y, z, _ = np.array(self.object.matrix_world) @ (masses @ frames[..., 3]) / masses.sum()
        return float(x), float(y), float(z)

    def skin_objects(self) -> list[Any]:
        return [child for child in self.object.children if SKIN_KEY in child]

    def mesh_skin(self) -> Any:
        """The object of its mesh, if it has one."""
        return next((each for each in self.skin_objects() if each.type == "MESH"), None)

    def new_skin_object(self, name: str, data: Any) -> Any:
        skin = bpy.data.objects.new(name, data)
        skin.parent, skin[SKIN_KEY] = self.object, True
        for collection in self.object.users_collection:
            collection.objects.link(skin)
        return skin


def armature_of(chosen: Any) -> Any:
    if not isinstance(chosen, bpy.types.Object):
        return None
    for candidate in (chosen, chosen.parent):
        if candidate and candidate.type == "ARMATURE" and stored.is_ours(candidate.data):
            return candidate
    return None


def new_rig(rest: Rest, scale: float, collection: bpy.types.Collection, **settings: Any) -> Rig:
    """A rig with no bones yet: `build_bones` makes those of many in one visit to edit mode."""
    armature = bpy.data.armatures.new(rest.figure.title)
    template = stored.rest_data(rest)
    stored.save(armature, {"template": template, "proportions": {}, "scale": scale, **settings})
    rig = bpy.data.objects.new(rest.figure.title, armature)
    collection.objects.link(rig)
    return Rig(rig, rest, scale)


def shortened(name: str) -> str:
    """Leaves room for a prefix and a side within Blender's 63 bytes."""
    return name.encode()[:48].decode(errors="ignore")
