"""An armature made from a figure, and how its bones stand for the figure's parts.

Our bones and objects are found by the custom properties below, never by name, so that the user may
rename them. A "part" is an index into the figure's parts.
"""

from dataclasses import dataclass
from typing import Any

import bpy
import numpy as np
from bpy.types import ID, Armature, Bone, Collection, EditBone, Material, Object, PoseBone
from mathutils import Matrix

from ...body.proportions import Proportions, instance_of
from ...body.rest import Rest
from ...geometry.arrays import Floats, Indices
from ...problems import NudesError
from .. import space, stored
from ..typed import armature_data, has_property, pose_bones

# Each of these four holds the name of a part.
PART_KEY = "nudes_part"  # on the bone that turns the part
SIZE_KEY = "nudes_size"  # on the leaf bone that resizes the part, if it ever changes size
MIDDLE_KEY = "nudes_middle"  # on the bone that turns half as far as the part, for a smooth skin
CORRECTIVE_KEY = "nudes_corrective"  # on a limb's swing bone or a foot's arch bone, likewise

FINGER_KEY = "nudes_finger"  # on each bone of a finger; it holds the bone's original name
DIGIT_KEY = "nudes_digit"  # on a character's finger bone; it holds its side, digit and joint: `l12`
TWIST_KEY = "nudes_twist"  # on a character's twist bone; it holds the name of its limb's part
MATERIAL_KEY = "nudes_material"  # on a part's bone; it holds the part's material
SKIN_KEY = "nudes_skin"  # on each object of a skin
FRAME_KEY = "nudes_frame"  # on a character's armature; see `figure_frame`
STAGE_KEY = "nudes_stage"  # likewise; see `stage_frame`

_LONGEST_STEM = 48  # bytes, which leaves room for a prefix and a side within Blender's 63
_LEAST_MASS = 1e-300  # It keeps a figure with no volume from dividing by zero.


@dataclass(frozen=True, eq=False)
class Rig:
    """An armature object together with the figure that it was made from.

    Like the object that it holds, it is valid only until the next undo or file load.
    """

    object: Object
    rest: Rest  # the figure at rest, with the rig's proportions applied
    scale: float  # the Blender units in one NUDES unit

    @classmethod
    def of(cls, chosen: ID | None) -> "Rig | None":
        """Return the rig that an object is, or is a child of."""
        armature = armature_of(chosen)
        if armature is None:
            return None
        settings = stored.load(armature_data(armature))
        template = stored.rest_from(settings["template"])
        rest = instance_of(template, Proportions(**settings["proportions"]))
        return cls(armature, rest, settings["scale"])

    @property
    def armature(self) -> Armature:
        return armature_data(self.object)

    @property
    def is_character(self) -> bool:
        """Whether the armature is the user's own, and its figure was measured from it."""
        return self.rest.is_character

    def setting(self, name: str, default: Any = None) -> Any:
        """Read one of the JSON settings that are stored on the armature."""
        return stored.load(self.armature).get(name, default)

    def store(self, **settings: Any) -> None:
        """Change these JSON settings, and keep the others."""
        stored.save(self.armature, stored.load(self.armature) | settings)

    def template(self) -> Rest:
        """Return the figure as it was imported, before any change of proportions."""
        return stored.rest_from(self.setting("template"))

    def proportions(self) -> Proportions:
        return Proportions(**self.setting("proportions"))

    def bones(self, key: str = PART_KEY) -> dict[int, Bone]:
        """Return, by part, the bones that have this custom property. A part may have none."""
        part_named = {name: part for part, name in enumerate(self.rest.figure.parts)}
        return {
            part_named[bone[key]]: bone
            for bone in self.armature.bones
            if bone.get(key) in part_named
        }

    def all_bones(self) -> dict[int, Bone]:
        """Return the bone of every part, and fail if the user has deleted any.

        A part that only gives a character its shape has the bone of the part that it is on.
        """
        bones = self.bones()
        if self.is_character and bones.keys() >= {*self.rest.roles.parts.values()}:
            for part in self.rest.tree.order:
                bones.setdefault(
                    part, bones.get(self.rest.tree.parent[part], bones[self.rest.root])
                )
        if len(bones) < len(self.rest.figure.parts):
            raise NudesError(f"{self.object.name!r} has lost some of its bones")
        return bones

    def deforming_bones(self) -> dict[int, Bone]:
        """Return, by part, the bone that carries its skin: its size bone, or else its own."""
        return self._carrying_bones() | self.bones(SIZE_KEY)

    def _carrying_bones(self) -> dict[int, Bone]:
        return self.all_bones() if self.is_character else self.bones()

    def pose_bone(self, bone: Bone) -> PoseBone:
        return pose_bones(self.object)[bone.name]

    def materials(self) -> tuple[list[Material | None], Indices]:
        """Return the distinct materials of the parts, and each part's index into that list."""
        slots: dict[Material | None, int] = {}
        slot_of_part = np.zeros(len(self.rest.figure.parts), dtype=np.intp)
        for part, bone in sorted(self.bones().items()):
            slot_of_part[part] = slots.setdefault(bone.get(MATERIAL_KEY), len(slots))
        return list(slots) or [None], slot_of_part

    def standing_up(self) -> tuple[Floats, Floats]:
        """Return the turn and then the shift that take the figure from its rest onto its stage.

        They are in NUDES space, on the axes of the resting figure.
        """
        move = np.linalg.inv(figure_frame(self.armature)) @ stage_frame(self.armature)
        return space.from_rotations(move[:3, :3]), space.from_points(move[:3, 3], self.scale)

    def part_frames(self) -> Floats:
        """Return each part's axes and centre at rest, in armature space, as (parts, 4, 4)."""
        ellipsoids = self.rest.ellipsoids()
        frames = np.tile(np.eye(4), (len(ellipsoids.centres), 1, 1))
        frames[:, :3, :3] = space.rotations(ellipsoids.orientations)
        frames[:, :3, 3] = space.points(ellipsoids.centres, self.scale)
        in_armature: Floats = figure_frame(self.armature) @ frames
        return in_armature

    def skinning_matrices(self) -> Floats:
        """Return the skinning matrices, (parts, 4, 4), from rest to the current pose."""
        moves = np.tile(np.eye(4), (len(self.rest.figure.parts), 1, 1))
        for part, bone in self.deforming_bones().items():
            moves[part] = self._skinning_matrix(bone)
        return moves

    def world_frames(self) -> Floats:
        """Return each part's axes and centre as posed, in world space, as (parts, 4, 4)."""
        frames: Floats = (
            np.array(self.object.matrix_world) @ self.skinning_matrices() @ self.part_frames()
        )
        return frames

    def orientations(self) -> Floats:
        """Return each part's orientation as posed, in NUDES space, as (parts, 3, 3)."""
        from_rest = np.tile(np.eye(3), (len(self.rest.figure.parts), 1, 1))
        for part, bone in self._carrying_bones().items():
            from_rest[part] = self._skinning_matrix(bone).to_quaternion().to_matrix()
        from_rest = stage_frame(self.armature)[:3, :3].T @ from_rest
        from_rest = from_rest @ figure_frame(self.armature)[:3, :3]
        return space.from_rotations(from_rest) @ self.rest.orientations

    def _skinning_matrix(self, bone: Bone) -> Matrix:
        return self.pose_bone(bone).matrix @ bone.matrix_local.inverted()

    def centre_of_mass(self) -> tuple[float, float, float]:
        """Return the centre of mass as posed, in world space. A part that has grown weighs more."""
        frames = self.skinning_matrices() @ self.part_frames()
        growth = np.abs(np.linalg.det(frames))
        masses = self.rest.figure.masses() * growth + _LEAST_MASS
        moment = masses @ frames[..., 3]
        x, y, z, _ = np.array(self.object.matrix_world) @ moment / masses.sum()
        return float(x), float(y), float(z)

    def skin_objects(self) -> list[Object]:
        return [child for child in self.object.children if has_property(child, SKIN_KEY)]

    def mesh_skin(self) -> Object | None:
        """Return the object of its skin that is a mesh, if it has one."""
        return next((skin for skin in self.skin_objects() if skin.type == "MESH"), None)

    def new_skin_object(self, name: str, data: ID) -> Object:
        """Create an object of its skin, as a child of the armature and in the same collections."""
        skin = bpy.data.objects.new(name, data)
        skin.parent = self.object
        skin[SKIN_KEY] = True
        for collection in self.object.users_collection:
            collection.objects.link(skin)
        return skin


def figure_frame(armature: ID) -> Floats:
    """Return the resting figure's axes and origin in the armature's space, as a rigid 4 by 4.

    A rig of ours is built on them. A character's armature may lie any way, under a turned object.
    """
    return _stored_frame(armature, FRAME_KEY)


def stage_frame(armature: ID) -> Floats:
    """Return the frame that the figure dances in: upright, and on the floor under its object.

    It differs from `figure_frame` only for a character that rests tilted, or off the floor.
    """
    return _stored_frame(armature, STAGE_KEY)


def _stored_frame(armature: ID, key: str) -> Floats:
    frame = armature.get(key)
    return np.eye(4) if frame is None else np.array(frame).reshape(4, 4)


def armature_of(chosen: object) -> Object | None:
    """Return the armature of ours that `chosen` is, or is a child of."""
    if not isinstance(chosen, Object):
        return None
    for candidate in (chosen, chosen.parent, chosen.find_armature()):
        if candidate and candidate.type == "ARMATURE" and stored.is_ours(candidate.data):
            return candidate
    return None


def is_helper(bone: Bone | EditBone) -> bool:
    """Return whether a bone is one of those that keep a smooth skin's joints in shape."""
    return has_property(bone, MIDDLE_KEY) or has_property(bone, CORRECTIVE_KEY)


def new_rig(rest: Rest, scale: float, collection: Collection, **settings: Any) -> Rig:
    """Create a rig with no bones. `build_bones` makes those of many in one visit to edit mode."""
    armature = bpy.data.armatures.new(rest.figure.title)
    template = stored.rest_data(rest)
    stored.save(armature, {"template": template, "proportions": {}, "scale": scale, **settings})
    armature_object = bpy.data.objects.new(rest.figure.title, armature)
    collection.objects.link(armature_object)
    return Rig(armature_object, rest, scale)


def shortened(name: str) -> str:
    """Cut a name so that Blender will keep it whole with a prefix and a side added."""
    return name.encode()[:_LONGEST_STEM].decode(errors="ignore")
