"""All that a rig wears, with the user's work on it, and what each change would lose of that."""

from dataclasses import dataclass
from functools import partial
from typing import Any

from ...body.fingers import hands_of
from ...body.rest import Rest
from ...geometry.arrays import Floats
from ...skin.body.reshape import Shape
from ...skin.face.head import parts_of_head
from ..face.face_meshes import face_of
from ..fingerprints import additions_to
from ..rig.build_property import build_of, is_keyed
from ..rig.finger_bones import fingered_hands
from ..rig.rig import FINGER_KEY, MIDDLE_KEY, PART_KEY, SIZE_KEY, Rig
from ..rig.user_bones import is_knuckle, moved_bones, work_on_bones
from . import metaballs
from .builder import mesh_for
from .face_mesh import face_mesh, work_lost_with_face
from .materials.materials import is_users_work
from .meshes.material_slots import worn_materials
from .meshes.mesh_layers import carrying_bones
from .meshes.reshape import shape_of
from .meshes.splice import zone_in
from .meshes.user_work import FACES, MeshWork, work_on
from .sculpt import sculpt_of
from .surfaces import shown_parts

FEATURES = ("hands", "face")


@dataclass
class Outfit:
    """As it is before a change. Its methods name the work that a change would lose."""

    rig: Rig
    kind: str
    shape: Shape
    build: float
    is_build_keyed: bool
    features: dict[str, bool]
    loose: list[int]
    materials: list[Any]  # by part
    bone_names: dict[int, str]  # by carrier
    sculpt: list[Any] | None
    body: MeshWork | None
    face: MeshWork | None
    balls: dict[Any, tuple[int, Floats] | None]  # by object, the part and frame that it hangs by

    @classmethod
    def of(cls, rig: Rig) -> "Outfit":
        """It changes nothing. Blender must be in object mode."""
        kind, skin, face = rig.setting("skin"), rig.mesh_skin(), face_of(rig.object)
        return cls(
            rig=rig,
            kind=kind,
            shape=shape_of(rig),
            build=build_of(rig),
            is_build_keyed=is_keyed(rig),
            features={name: bool(rig.setting(name)) for name in FEATURES},
            loose=rig.setting("loose"),
            materials=worn_materials(rig),
            bone_names={number: bone.name for number, bone in carrying_bones(rig).items()},
            sculpt=sculpt_of(rig, shown_parts(rig, fingered_hands(rig))),
            body=skin and work_on(rig, skin, partial(mesh_for, rig, kind)),
            face=face and work_on(rig, face, partial(face_mesh, rig)),
            balls={each: metaballs.frame_of(rig, each) for each in metaballs.metaballs_of(rig)},
        )

    def mesh_work(self) -> list[str]:
        if not self.body:
            return []
        spare = (slot.material for slot in self.body.skin.material_slots)
        spare = (each for each in spare if each and each not in self.materials)
        own = [f"the material {each.name!r}" for each in spare if is_users_work(each)]
        return self.body.named() + own

    def metaball_work(self, parts: list[int] | None = None) -> list[str]:
        """On all its objects, or on those of these parts."""
        chosen = (
            ball
            for ball, hung in self.balls.items()
            if parts is None or (hung and hung[0] in parts)
        )
        return [work for ball in chosen for work in metaballs.work_on(ball, self.materials)]

    def lost_to_skin(self, kind: str) -> list[str]:
        knuckles = filter(is_knuckle, self.rig.armature.bones) if kind != "SMOOTH" else ()
        return self.mesh_work() + self.metaball_work() + work_on_bones(self.rig, knuckles)

    def lost_to_parting(self) -> list[str]:
        """A smooth skin is made anew in pieces when a joint comes undone."""
        return self.mesh_work() if self.kind == "SMOOTH" else []

    def lost_to_features(self, features: dict[str, bool]) -> list[str]:
        lost, rig = [], self.rig
        for name in (name for name, is_on in features.items() if is_on != self.features[name]):
            if self.body and self.body.changed:
                lost += self.body.within(zone_in(rig, self.body.skin.data, self.body.parts, name))
            if features[name]:
                lost += self.metaball_work(parts_under(name, rig.rest))
            else:
                lost += self._lost_with_hands() if name == "hands" else self._lost_with_face()
        return lost

    def lost_to_figure(self, rest: Rest) -> list[str]:
        """If its bones and its skin are made anew for another figure."""
        rig, parts = self.rig, self.rig.rest.figure.parts
        lost = self.mesh_work() + self.metaball_work() + moved_bones(rig)
        if self.sculpt and rest.figure.parts != parts:
            lost.append(f"the sculpted metaballs of {rig.object.name!r}")
        gone = set(parts) - set(rest.figure.parts)
        bones = rig.armature.bones
        removed = (b for b in bones if b.get(PART_KEY) in gone or SIZE_KEY in b or MIDDLE_KEY in b)
        lost += work_on_bones(rig, removed)
        staying = [
            each for name, each in zip(parts, self.materials, strict=True) if name not in gone
        ]
        unworn = (each for each in self.materials if each and each not in staying)
        lost += [f"the material {each.name!r}" for each in unworn if is_users_work(each)]
        if rest.roles.missing:
            return lost + self._lost_with_hands() + self._lost_with_face()
        if self.face and FACES in self.face.changed:
            return lost + self._lost_with_face()
        if self.face and self.face.made.keys() & self.face.changed:
            return lost + self.face.named()
        return lost

    def _lost_with_hands(self) -> list[str]:
        """The fingers' keys stay in their actions, and play again when the fingers are back."""
        return work_on_bones(self.rig, (b for b in self.rig.armature.bones if FINGER_KEY in b))

    def _lost_with_face(self) -> list[str]:
        if not self.face:
            return []
        face = self.face.skin
        return self.face.named() + additions_to(face) + work_lost_with_face(self.rig, face)


def parts_under(feature: str, rest: Rest) -> list[int]:
    """The parts that the hands or the face stand for."""
    if feature == "face":
        return parts_of_head(rest)
    return [part for hand in hands_of(rest) for part in rest.tree.branch(hand.part)]
