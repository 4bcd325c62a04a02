"""Adds cues to a character's face, and takes them away."""

from dataclasses import dataclass, replace

from bpy.types import Object

from ...engine.face.shape_sets import LOOKS, Usage
from ...problems import Notice, NudesError, UsageError, listed
from ..context import view_layer
from ..face.eye_bones import eyes_of
from ..face.face_keys import Direction, apply_direction, check_cues
from ..face.face_meshes import meshes_of, owner_of, shape_keys_of
from ..face.gaze import FaceCue
from ..face.whole_face import face_meshes, has_face
from ..rig.rig import Rig
from ..typed import Animatable, current_scene
from .alterations import change_features


@dataclass
class Cued:
    """The result of adding a cue."""

    frames: tuple[float, float]  # the cue's first and last
    notices: list[Notice]


def add_cue(
    character: object, cue: FaceCue, frame: float | None, length: float, overwrite: bool
) -> Cued:
    """Add a cue that lasts `length` frames from `frame`, or from the current frame if that is None.

    It replaces a cue like it that begins in the same frame. A human figure of ours that has no face
    is given one.
    """
    owner = _editable_owner(character)
    first = float(current_scene().frame_current if frame is None else frame)
    last = first + length
    cue = cue | {"first": first, "last": last}
    direction = Direction.of(owner)
    others = [other for other in direction.cues if _identity(other) != _identity(cue)]
    direction = replace(direction, cues=[*others, cue])
    rig = Rig.of(owner)
    if rig and not (rig.is_character or rig.rest.roles.missing or meshes_of(owner)):
        check_cues(owner, direction)
        change_features(rig, overwrite=overwrite, face=True)
    _check_has_face(owner)
    apply_direction(owner, direction, overwrite)
    return Cued((first, last), _missing_shape_notices(owner, cue))


def remove_cues(character: object, numbers: list[int] | None, overwrite: bool) -> None:
    """Remove the cues with these indices, or all of them if `numbers` is None."""
    owner = _editable_owner(character)
    direction = Direction.of(owner)
    kept = []
    if numbers is not None:
        kept = [cue for index, cue in enumerate(direction.cues) if index not in numbers]
    apply_direction(owner, replace(direction, cues=kept), overwrite)


def set_blinking(character: object, automatic: bool, overwrite: bool) -> None:
    """Turn automatic blinking on or off."""
    owner = _editable_owner(character)
    apply_direction(owner, replace(Direction.of(owner), blinks=automatic), overwrite)


def _identity(cue: FaceCue) -> tuple[object, ...]:
    """Return what two cues share if one replaces the other.

    Different emotions mix, but there is only one mouth and one gaze.
    """
    emotion = cue["word"] if cue["kind"] == "emote" else None
    return cue["kind"], cue["first"], emotion


def _editable_owner(character: object) -> Object:
    """Return the object that holds a character's cues, after checking that it can be keyed."""
    if not isinstance(character, Object):
        raise UsageError(f"{character!r} is not an object")
    view_layer().update()
    owner = owner_of(character)
    blocks: list[Animatable] = [owner, *(shape_keys_of(mesh) for mesh in meshes_of(owner))]
    for block in blocks:
        if block.library:
            raise NudesError(f"{owner.name!r} is linked from another file; make it local first")
        if block.animation_data and block.animation_data.use_tweak_mode:
            raise NudesError(f"{owner.name!r} has a strip that is being tweaked; end that first")
    return owner


def _check_has_face(owner: Object) -> None:
    if not has_face(owner):
        raise UsageError(
            f"{owner.name!r} has no face: no eye bones, and no shape keys that are named as "
            "ARKit's, Oculus' or VRM's are, such as 'jawOpen', 'viseme_aa' or 'Fcl_MTH_A'"
        )


def _missing_shape_notices(owner: Object, cue: FaceCue) -> list[Notice]:
    """Warn if the character lacks any shape key or bone that the cue needs."""
    present = {shape for mesh in face_meshes(owner) for shape in mesh.binds}
    if cue["kind"] == "gaze":
        if eyes_of(owner) or present & LOOKS:
            return []
        return [Notice(f"{owner.name!r} has no eye bones, and no shape key such as eyeLookUpLeft")]
    usage = Usage.of(present, present)
    if cue["kind"] == "say":
        needed = usage.needed_for_speech()
    else:
        needed = usage.needed_for_emotion(cue["word"], cue["weights"])
    missing = [shape for shape in needed if shape not in present]
    if not missing:
        return []
    return [Notice(f"{owner.name!r} has no shape key for {listed(missing, most=4)}")]
