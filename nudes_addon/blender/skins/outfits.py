"""Records a rig's skin before a change, and names the user's work that the change would lose."""

from dataclasses import dataclass
from functools import partial

from bpy.types import Bone, Material, Object

from ...body.fingers import hands_of
from ...body.rest import Rest
from ...skin.body.reshape import Shape
from ...skin.face.head import parts_of_head
from ..face.face_meshes import face_of
from ..fingerprints import additions_to
from ..rig.build_property import build_of, is_keyed
from ..rig.finger_bones import fingered_hands
from ..rig.rig import FINGER_KEY, PART_KEY, SIZE_KEY, Rig, is_helper
from ..rig.user_bones import is_knuckle, moved_bones, work_on_bones
from ..typed import has_property, mesh_data
from . import metaballs
from .builder import mesh_for
from .face_mesh import face_mesh, work_lost_with_face
from .materials.materials import is_users_work
from .meshes.material_slots import worn_materials
from .meshes.mesh_layers import carrying_bones
from .meshes.reshape import shape_of
from .meshes.splice import feature_zone
from .meshes.user_work import FACES, MeshWork, find_mesh_work
from .sculpt import StoredSculpt, sculpt_of
from .surfaces import shown_parts

FEATURES = ("hands", "face")  # The rig's settings that add fingers and a face.


@dataclass
class Outfit:
    """A rig's mesh, face, metaballs and materials as they were before a change.

    The methods return phrases for a message, such as "the UV map 'UVMap' of 'Anna skin'". An empty
    list means that the change loses nothing.
    """

    rig: Rig
    kind: str
    shape: Shape
    build: float
    is_build_keyed: bool
    features: dict[str, bool]  # Whether each of `FEATURES` is on.
    loose_joints: list[int]  # The joints that come apart at some time.
    materials: list[Material | None]  # By part.
    bone_names: dict[int, str]  # By carrier; see `carrying_bones`.
    sculpt: StoredSculpt | None
    body: MeshWork | None
    face: MeshWork | None
    balls: dict[Object, metaballs.Attachment | None]  # The metaball objects, basis first.

    @classmethod
    def of(cls, rig: Rig) -> "Outfit":
        """Record the rig's skin, and change nothing. Blender must be in object mode."""
        kind = rig.setting("skin")
        skin = rig.mesh_skin()
        face = face_of(rig.object)
        balls = metaballs.metaballs_of(rig)
        return cls(
            rig=rig,
            kind=kind,
            shape=shape_of(rig),
            build=build_of(rig),
            is_build_keyed=is_keyed(rig),
            features={name: bool(rig.setting(name)) for name in FEATURES},
            loose_joints=rig.setting("loose"),
            materials=worn_materials(rig),
            bone_names={carrier: bone.name for carrier, bone in carrying_bones(rig).items()},
            sculpt=sculpt_of(rig, shown_parts(rig, fingered_hands(rig))),
            body=find_mesh_work(rig, skin, partial(mesh_for, rig, kind)) if skin else None,
            face=find_mesh_work(rig, face, partial(face_mesh, rig)) if face else None,
            balls={ball: metaballs.attachment_of(rig, ball) for ball in balls},
        )

    def mesh_work(self) -> list[str]:
        """Name the user's work on the body's mesh, and their materials that only it holds."""
        if not self.body:
            return []
        slot_materials = [slot.material for slot in self.body.skin.material_slots]
        return self.body.named() + _lost_materials(slot_materials, kept=self.materials)

    def metaball_work(self, parts: list[int] | None = None) -> list[str]:
        """Name the user's work on the metaball objects of these parts, or by default on all."""
        work = []
        for ball, attachment in self.balls.items():
            if parts is None or (attachment and attachment.part in parts):
                work += metaballs.users_work_on(ball, self.materials)
        return work

    def lost_to_skin(self, kind: str) -> list[str]:
        """Name what is lost if the skin is rebuilt as this kind."""
        # Only a smooth skin has knuckle bones.
        knuckles = filter(is_knuckle, self.rig.armature.bones) if kind != "SMOOTH" else ()
        return self.mesh_work() + self.metaball_work() + work_on_bones(self.rig, knuckles)

    def lost_to_loose_joint(self) -> list[str]:
        """Name what is lost if a joint comes apart, which rebuilds a smooth skin in pieces."""
        return self.mesh_work() if self.kind == "SMOOTH" else []

    def lost_to_features(self, features: dict[str, bool]) -> list[str]:
        """Name what is lost if the fingers or the face are turned on or off."""
        lost = []
        for feature, is_on in features.items():
            if is_on == self.features[feature]:
                continue
            if self.body and self.body.changed:
                zone = feature_zone(self.rig, mesh_data(self.body.skin), self.body.parts, feature)
                lost += self.body.named_within(zone)
            if is_on:
                lost += self.metaball_work(_parts_replaced_by(feature, self.rig.rest))
            elif feature == "hands":
                lost += self._lost_with_hands()
            else:
                lost += self._lost_with_face()
        return lost

    def lost_to_figure(self, rest: Rest) -> list[str]:
        """Name what is lost if the bones and the skin are rebuilt for another figure."""
        rig = self.rig
        old_parts = rig.rest.figure.parts
        lost = self.mesh_work() + self.metaball_work() + moved_bones(rig)
        if self.sculpt and rest.figure.parts != old_parts:
            lost.append(f"the sculpted metaballs of {rig.object.name!r}")

        removed_parts = set(old_parts) - set(rest.figure.parts)
        removed_bones = (bone for bone in rig.armature.bones if _is_removed(bone, removed_parts))
        lost += work_on_bones(rig, removed_bones)

        kept_materials = [
            material
            for name, material in zip(old_parts, self.materials, strict=True)
            if name not in removed_parts
        ]
        lost += _lost_materials(self.materials, kept=kept_materials)
        return lost + self._features_lost_to_figure(rest)

    def _features_lost_to_figure(self, rest: Rest) -> list[str]:
        if rest.roles.missing:  # Only a humanoid can have fingers and a face.
            return self._lost_with_hands() + self._lost_with_face()
        if not self.face:
            return []
        if FACES in self.face.changed:  # A face with another topology is rebuilt.
            return self._lost_with_face()
        has_edited_our_layers = self.face.made.keys() & self.face.changed
        return self.face.named() if has_edited_our_layers else []

    def _lost_with_hands(self) -> list[str]:
        """Keyframes are not lost: they stay in their actions, and play once fingers are back."""
        finger_bones = (bone for bone in self.rig.armature.bones if has_property(bone, FINGER_KEY))
        return work_on_bones(self.rig, finger_bones)

    def _lost_with_face(self) -> list[str]:
        if not self.face:
            return []
        face = self.face.skin
        return self.face.named() + additions_to(face) + work_lost_with_face(self.rig, face)


def _lost_materials(materials: list[Material | None], kept: list[Material | None]) -> list[str]:
    """Name the materials that the user made or edited, and that are not among those kept."""
    dropped = [material for material in materials if material and material not in kept]
    return [f"the material {material.name!r}" for material in dropped if is_users_work(material)]


def _is_removed(bone: Bone, removed_parts: set[str]) -> bool:
    """Return whether a change of figure removes the bone. Size and helper bones always go."""
    if bone.get(PART_KEY) in removed_parts:
        return True
    return has_property(bone, SIZE_KEY) or is_helper(bone)


def _parts_replaced_by(feature: str, rest: Rest) -> list[int]:
    """Return the parts whose place is taken by the face, or by hands with fingers."""
    if feature == "face":
        return parts_of_head(rest)
    return [part for hand in hands_of(rest) for part in rest.tree.branch(hand.part)]
