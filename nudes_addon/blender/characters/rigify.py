"""The controls of a generated Rigify human."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ...body.humanoid import ARMS, LEGS
from ...geometry.arrays import Floats, apply, dot, length, unit
from ...motion.poses.retarget import Movement

_LINKS = {"thigh": "thigh", "leg": "shin", "foot": "foot"}
_LINKS |= {"uarm": "upper_arm", "larm": "forearm", "hand": "hand"}
CONTROLS = {"pelvis": "torso", "chest": "spine_fk.002", "shldrs": "spine_fk.003"}
CONTROLS |= {"neck": "neck", "head": "head"}
CONTROLS |= {s + role: f"{name}_fk.{s.upper()}" for s in "lr" for role, name in _LINKS.items()}
# With these, FK controls follow their parents and IK controls the root, whichever is switched on.
_SETTINGS = {"FK_limb_follow": 0, "neck_follow": 1, "head_follow": 1, "torso_parent": 1}
_SETTINGS |= {"IK_parent": 1, "pole_parent": 1, "pole_vector": 1, "IK_Stretch": 0}
_IK_LINKS = ("thigh_ik.", "MCH-shin_ik.", "upper_arm_ik.", "MCH-forearm_ik.")
_EXTREMITIES = ("ORG-hand.L", "ORG-hand.R", "DEF-hand.L", "DEF-hand.R", "ORG-face")
_STRAIGHT = 0.01  # of a link's length: a joint so near its limb's line shows no plane


def is_rigify(armature: Any) -> bool:
    return "rig_id" in armature.data and all(n in armature.data.bones for n in CONTROLS.values())


def is_finger_or_face(posed: Any) -> bool:
    return any(each.name in _EXTREMITIES for each in posed.parent_recursive)


def settings(armature: Any) -> Iterator[tuple[Any, str, float]]:
    """Each bone, the path from it to a property, and the value that the keys need."""
    for posed in armature.pose.bones:
        yield from ((posed, f'["{n}"]', value) for n, value in _SETTINGS.items() if n in posed)
        if posed.name.startswith(_IK_LINKS):  # or a limb would grow before it straightened
            yield posed, ".ik_stretch", 0.0


def ik_controls(armature: Any, movement: Movement) -> Iterator[tuple[str, Floats | None, Floats]]:
    """Each hand, foot and pole: its name, its turns from rest, and how far it moves."""
    rest, joints, turns = movement.resting, movement.joints, movement.turns
    for root, middle, end in (*ARMS.values(), *LEGS.values()):
        side = root[0].upper()
        names = f"{_LINKS[end[1:]]}_ik.{side}", f"{_LINKS[root[1:]]}_ik_target.{side}"
        if not all(name in armature.data.bones for name in names):
            continue
        grip, pole = (
            np.array(armature.matrix_world @ armature.data.bones[n].head_local) for n in names
        )
        yield names[0], turns[end], joints[end] + turns[end] @ (grip - rest[end]) - grip
        line, link = unit(joints[end] - joints[root]), joints[middle] - joints[root]
        usual = apply(turns[root], unit(pole - rest[middle]))
        bend, usual = (each - line * dot(each, line)[:, None] for each in (link, usual))
        slight = (_STRAIGHT * length(link) - length(bend)).clip(0)[:, None]
        way = unit(bend + 2 * slight * unit(usual))
        yield names[1], None, joints[middle] + way * length(pole - rest[middle]) - pole
