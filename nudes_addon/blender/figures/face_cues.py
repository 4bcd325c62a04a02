"""Adds cues to a character's face, and takes them away."""

from dataclasses import dataclass, replace
from typing import Any

import bpy

from ...problems import Notice, NudesError, UsageError, listed
from ..context import view_layer
from ..face.face_keys import Direction, check_cues, direct
from ..face.face_meshes import key_names, meshes_of, owner_of
from ..rig.rig import Rig
from .alterations import change_features

_NEEDED = {"say": ["jawOpen"], "gaze": ["eyeLookInLeft", "eyeLookUpLeft"]}


@dataclass
class Cued:
    frames: tuple[float, float]  # the cue's first and last
    notices: list[Notice]


def add_cue(
    character: Any, cue: dict[str, Any], frame: float | None, length: float, overwrite: bool
) -> Cued:
    """It takes the place of one like it that begins in the same frame."""
    scene: Any = bpy.context.scene
    owner, first = _owner(character), float(scene.frame_current if frame is None else frame)
    cue = cue | {"first": first, "last": first + length}
    direction, rig = Direction.of(owner), Rig.of(owner)
    cues = [each for each in direction.cues if _identity(each) != _identity(cue)]
    direction = replace(direction, cues=[*cues, cue])
    if rig and not rig.rest.roles.missing and not meshes_of(owner):
        check_cues(owner, direction)
        change_features(rig, overwrite=overwrite, face=True)
    _check_face(owner)
    direct(owner, direction, overwrite)
    return Cued((first, first + length), _notices(owner, cue))


def remove_cues(character: Any, numbers: list[int] | None, overwrite: bool) -> None:
    """Those with these numbers, or all."""
    owner = _owner(character)
    direction = Direction.of(owner)
    kept = [c for n, c in enumerate(direction.cues) if numbers is not None and n not in numbers]
    direct(owner, replace(direction, cues=kept), overwrite)


def set_blinking(character: Any, automatic: bool, overwrite: bool) -> None:
    owner = _owner(character)
    direct(owner, replace(Direction.of(owner), blinks=automatic), overwrite)


def _identity(cue: dict[str, Any]) -> tuple[object, ...]:
    """Emotions mix, but there is only one mouth and one gaze."""
    return cue["kind"], cue["first"], cue["kind"] == "emote" and cue["word"]


def _owner(character: Any) -> Any:
    if not isinstance(character, bpy.types.Object):
        raise UsageError(f"{character!r} is not an object")
    view_layer().update()
    owner = owner_of(character)
    for each in (owner, *(mesh.data.shape_keys for mesh in meshes_of(owner))):
        if each.library:
            raise NudesError(f"{owner.name!r} is linked from another file; make it local first")
        if each.animation_data and each.animation_data.use_tweak_mode:
            raise NudesError(f"{owner.name!r} has a strip that is being tweaked; end that first")
    return owner


def _check_face(owner: Any) -> None:
    if not meshes_of(owner):
        raise UsageError(
            f"{owner.name!r} is not a human figure, and has no shape keys that are named as "
            "ARKit's are, such as 'jawOpen'"
        )


def _notices(owner: Any, cue: dict[str, Any]) -> list[Notice]:
    present = {action for mesh in meshes_of(owner) for action in key_names(mesh).values()}
    needed = cue["weights"] if "weights" in cue else _NEEDED[cue["kind"]]
    missing = [action for action in needed if action not in present]
    message = missing and f"{owner.name!r} has no shape key for {listed(missing, most=4)}"
    return [Notice(message)] if message else []
