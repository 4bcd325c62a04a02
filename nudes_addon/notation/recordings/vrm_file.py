"""Reads what a VRM file adds to glTF: its humanoid bones, its expressions and its eyes' range."""

import math
from pathlib import Path
from typing import Any, NamedTuple

from ...problems import NudesError
from .gltf_file import GltfFile, refusing_damage

_LIMBS = {
    "UpperLeg": "thigh",
    "LowerLeg": "leg",
    "Foot": "foot",
    "Toes": "toes",
    "UpperArm": "uarm",
    "LowerArm": "larm",
    "Hand": "hand",
}
_ROLES = {"hips": "pelvis", "neck": "neck", "head": "head"} | {
    side + bone: side[0] + role for side in ("left", "right") for bone, role in _LIMBS.items()
}
_SPINE = ("upperChest", "chest", "spine")
_EYES = ("leftEye", "rightEye")
_EYE_TURNS = ("HorizontalOuter", "HorizontalInner", "VerticalUp", "VerticalDown")
_FULL_WEIGHT_0 = 100  # VRM 0.x gives a weight in hundredths.


class Bind(NamedTuple):
    """One morph target's share in an expression."""

    expression: str  # as the file names it
    mesh: int
    target: int
    weight: float


class Vrm(NamedTuple):
    """A VRM file's tables, in either version. Nodes and meshes are indices into the glTF's."""

    faces_backward: bool  # VRM 0.x faces along -z, where glTF and VRM 1.0 face along z.
    bones: dict[str, int]  # the node of each humanoid bone, by VRM's name for it
    binds: list[Bind]
    has_turning_eyes: bool  # If not, its expressions move the eyes.
    eye_turns: list[float | None]  # the most radians outward, inward, up and down, where given

    def roles(self) -> dict[str, int]:
        """The node that plays each of our roles."""
        spine = [self.bones[name] for name in _SPINE if name in self.bones]
        limbs = {role: self.bones[name] for name, role in _ROLES.items() if name in self.bones}
        return limbs | dict(zip(("shldrs", "chest"), spine, strict=False))

    def eyes(self) -> list[int]:
        """The nodes of the left eye and the right, as far as it has them."""
        return [self.bones[name] for name in _EYES if name in self.bones]


def read_vrm(gltf: GltfFile, path: Path) -> Vrm:
    with refusing_damage(path):
        extensions = gltf.json.get("extensions", {})
        if "VRMC_vrm" in extensions:
            vrm = _version_1(extensions["VRMC_vrm"], gltf.json["nodes"])
        elif "VRM" in extensions:
            vrm = _version_0(extensions["VRM"])
        else:
            raise NudesError("this has no VRM data; if it is plain glTF, name it .glb", str(path))
        for name, node in vrm.bones.items():
            _item(gltf.json["nodes"], node, f"the node of the bone {name}")
        for bind in vrm.binds:
            what = f"of the expression {bind.expression}"
            mesh = _item(gltf.json["meshes"], bind.mesh, f"the mesh {what}")
            _item(morph_targets(mesh), bind.target, f"the morph target {what}")
    return vrm


def morph_targets(mesh: dict[str, Any]) -> list[Any]:
    targets: list[Any] = max((each.get("targets", []) for each in mesh["primitives"]), key=len)
    return targets


def _version_0(vrm: dict[str, Any]) -> Vrm:
    # Its exporters write -1 for a node or a target that is not there.
    listed = vrm["humanoid"]["humanBones"]
    bones = {each["bone"]: each["node"] for each in listed if each.get("node", -1) != -1}
    binds = [
        Bind(_name_0(group), bind["mesh"], bind["index"], _weight_0(bind))
        for group in vrm.get("blendShapeMaster", {}).get("blendShapeGroups", ())
        for bind in group.get("binds", ())
        if -1 not in (bind["mesh"], bind["index"])
    ]
    look = vrm.get("firstPerson", {})
    turns = [_turn(look.get(f"lookAt{name}", {}).get("yRange")) for name in _EYE_TURNS]
    return Vrm(True, bones, binds, look.get("lookAtTypeName") != "BlendShape", turns)


def _name_0(group: dict[str, Any]) -> str:
    preset = group.get("presetName")
    return str(group.get("name", "") if preset in (None, "", "unknown") else preset)


def _weight_0(bind: dict[str, Any]) -> float:
    return _amount(bind.get("weight", _FULL_WEIGHT_0), "a weight") / _FULL_WEIGHT_0


def _version_1(vrm: dict[str, Any], nodes: list[Any]) -> Vrm:
    bones = {name: bone["node"] for name, bone in vrm["humanoid"]["humanBones"].items()}
    expressions = vrm.get("expressions", {})
    binds = []
    for name, expression in (expressions.get("custom", {}) | expressions.get("preset", {})).items():
        for bind in expression.get("morphTargetBinds", ()):
            node = _item(nodes, bind["node"], f"the node of the expression {name}")
            weight = _amount(bind["weight"], "a weight")
            binds.append(Bind(name, node["mesh"], bind["index"], weight))
    look = vrm.get("lookAt", {})
    turns = [_turn(look.get(f"rangeMap{name}", {}).get("outputScale")) for name in _EYE_TURNS]
    return Vrm(False, bones, binds, look.get("type") != "expression", turns)


def _turn(degrees: object) -> float | None:
    return None if degrees is None else math.radians(_amount(degrees, "an eye's range"))


def _amount(value: object, what: str) -> float:
    if not (isinstance(value, int | float) and 0 <= value < 1e9):
        raise ValueError(f"{what} is {value!r}")
    return float(value)


def _item(items: list[Any], index: object, what: str) -> Any:
    if not (isinstance(index, int) and 0 <= index < len(items)):
        raise ValueError(f"{what} is {index!r}, which it does not have")
    return items[index]
