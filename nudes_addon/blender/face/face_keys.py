"""Keys a face from the cues that its sources hold, and from those that were given it directly."""

import math
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from typing import NamedTuple

import numpy as np
from bpy.types import NlaStrip, Object

from ...engine.face.presets import preset
from ...engine.face.speech import Speech, spoken
from ...engine.face.timeline import MARGIN, Emotion, Look, Timeline
from ...motion.cues import FACE_KINDS
from ...problems import HandEditedError, NudesError, listed
from .. import stored
from ..animation import nla_stack
from ..animation.fcurves import Curve
from ..animation.playback import keyed_range
from ..rig.rig import Rig
from ..scenes import frame_rate
from ..sources.source import EDITS_KEY, holders
from ..typed import has_property
from . import eye_keys, shape_keys
from .eye_bones import eyes_of
from .face_meshes import shape_keys_of
from .gaze import FaceCue, angles_for
from .whole_face import FaceMesh, face_meshes

_DIRECTION_KEY = "nudes_face_cues"
_WATCHED_KEY = "nudes_watched"  # the objects that gaze cues look at, by the index of the cue
_MOST_FRAMES = 250_000  # The weights of every frame are held in memory at once.

# An emotion in a source comes and goes in these times, but each takes at most a third of its cue.
_ATTACK = 0.3  # seconds
_RELEASE = 0.5  # seconds


@dataclass
class Direction:
    """What has been asked of a character's face directly, rather than through a source."""

    cues: list[FaceCue] = field(default_factory=list)
    blinks: bool = True  # whether it blinks by itself
    name: str = ""  # the character's first name, which seeds the timing of its blinks

    @classmethod
    def of(cls, owner: Object) -> "Direction":
        """Return the direction that is stored on a character, or else an empty one."""
        if not has_property(owner, _DIRECTION_KEY):
            return cls(name=owner.name)
        data = stored.load(owner, _DIRECTION_KEY)
        for index, watched in owner.get(_WATCHED_KEY, {}).items():
            data["cues"][int(index)]["object"] = watched
        return cls(data["cues"], data["blinks"], data["name"])

    def save(self, owner: Object) -> None:
        """Store it on a character. Watched objects are held by reference, to survive renaming."""
        json_cues = [cue | {"object": None} if "object" in cue else cue for cue in self.cues]
        stored.save(owner, asdict(Direction(json_cues, self.blinks, self.name)), _DIRECTION_KEY)
        owner[_WATCHED_KEY] = {
            str(index): cue["object"] for index, cue in enumerate(self.cues) if cue.get("object")
        }


class _Plan(NamedTuple):
    """The curves that a face should have."""

    meshes: dict[Object, dict[str, Curve]]  # by the name of each shape key
    eyes: list[Curve]

    def write(self, owner: Object, overwrite: bool) -> None:
        for mesh, curves in self.meshes.items():
            shape_keys.write(mesh, curves, overwrite)
        eye_keys.write(owner, eye_keys.CUED, self.eyes, overwrite and bool(self.eyes))


def has_cues(owner: Object) -> bool:
    """Return whether the character has been given any cue directly."""
    return bool(Direction.of(owner).cues)


def key_face(rig: Rig) -> None:
    """Key a figure's face from all its cues. What was keyed by hand is left alone."""
    _plan_curves(rig.object, Direction.of(rig.object)).write(rig.object, overwrite=False)


def check_cues(owner: Object, direction: Direction | None = None) -> None:
    """Raise the error that keying would, for a missing preset or too long a span."""
    cues = [*_source_cues(owner), *(direction or Direction.of(owner)).cues]
    _checked_span(owner, cues)
    for cue in cues:
        if cue["kind"] == "say":
            for mouth_shape in set(Speech(*cue["speech"]).shapes):
                preset("mouths", mouth_shape)


def apply_direction(owner: Object, direction: Direction, overwrite: bool) -> None:
    """Store a direction on a character, and key its face. Nothing changes if this fails."""
    planned = _plan_curves(owner, direction)
    if not overwrite:
        _check_hand_edits(owner, planned)
    direction.save(owner)
    planned.write(owner, overwrite)


def _check_hand_edits(owner: Object, planned: _Plan) -> None:
    conflicts = [
        (mesh, shape_keys.conflicts(shape_keys_of(mesh), curves))
        for mesh, curves in planned.meshes.items()
    ]
    for holder, names in [*conflicts, (owner, eye_keys.conflicts(owner, planned.eyes))]:
        if names:
            raise HandEditedError(
                f"the keys of {listed(names, 'and', 3)} on {holder.name!r} were edited by hand"
            )


def _checked_span(owner: Object, cues: list[FaceCue]) -> tuple[float, float] | None:
    """Return the frames that cover the cues, the character's keys and those of what it watches."""
    ends = [cue[end] for cue in cues for end in ("first", "last")]
    ends += keyed_range(owner) or ()
    for cue in cues:
        watched = cue.get("object")
        if watched:
            ends += keyed_range(*filter(None, (watched, watched.parent))) or ()
    if not ends:
        return None
    if max(ends) - min(ends) > _MOST_FRAMES:
        raise NudesError(f"a face's animation would span over the limit of {_MOST_FRAMES:,} frames")
    return min(ends), max(ends)


def _plan_curves(owner: Object, direction: Direction) -> _Plan:
    meshes = face_meshes(owner)
    timeline = timeline_of(owner, direction, meshes)
    if timeline is None:
        return _Plan({mesh.object: {} for mesh in meshes}, [])
    curves = {
        mesh.object: shape_keys.curves_for(mesh, timeline.frames, mesh.usage.weights(timeline))
        for mesh in meshes
    }
    return _Plan(curves, eye_keys.eye_curves(owner, timeline.frames, timeline.gaze))


def timeline_of(
    owner: Object, direction: Direction, meshes: list[FaceMesh], covering: tuple[float, ...] = ()
) -> Timeline | None:
    """Return all that a face's cues have it do, over frames that include those of `covering`."""
    cues = [*_source_cues(owner), *direction.cues]
    span = _checked_span(owner, cues) if meshes or eyes_of(owner) else None
    ends = (*(span or ()), *covering)
    if not ends:
        return None
    rate = frame_rate()
    margin = MARGIN * rate + 1
    frames = np.arange(math.floor(min(ends) - margin), math.ceil(max(ends) + margin) + 1.0)
    timeline = Timeline(frames, rate)
    for cue in cues:
        _add_to_timeline(timeline, owner, cue)
    if span and direction.blinks and not any(map(shape_keys.blinks_by_hand, meshes)):
        timeline.add_spontaneous_blinks(direction.name, *span)
    return timeline


def _add_to_timeline(timeline: Timeline, owner: Object, cue: FaceCue) -> None:
    first = cue["first"]
    last = cue["last"]
    if cue["kind"] == "emote":
        attack = cue["attack"]
        release = cue["release"]
        hold = last - first - attack - release
        # A cue from an earlier release has no amount, but its strongest action is near to that.
        amount = cue.get("amount", max(cue["weights"].values(), default=0))
        emotion = Emotion(cue["weights"], first, attack, hold, release, cue["word"].lower(), amount)
        timeline.emotions.append(emotion)
    elif cue["kind"] == "say":
        speech = Speech(*cue["speech"]).lasting((last - first) / timeline.rate)
        timeline.speeches.append((first, speech))
    elif cue["kind"] == "gaze":
        timeline.looks.append(Look(first, last, angles_for(owner, cue)))
    else:
        timeline.blinks.append(first)


def _source_cues(owner: Object) -> Iterator[FaceCue]:
    """Yield the face cues of our actions that play, in scene frames and as a Direction has them."""
    silent = _silent_strips(owner)
    for layer in holders(owner):
        if layer in silent or not stored.is_ours(layer.action):
            continue
        for cue in stored.load(layer.action).get("cues", []):
            if cue["kind"] in FACE_KINDS:
                first = _scene_frame(layer, cue["first"])
                last = _scene_frame(layer, cue["last"])
                yield _with_details(cue | {"first": first, "last": last})


def _silent_strips(owner: Object) -> list[NlaStrip]:
    """Return the strips that are muted, or that lie under a later import that hides them."""
    animation = owner.animation_data
    if not animation:
        return []
    covers = [layer for layer in nla_stack.layers_of(owner) if _hides_all_beneath(layer)]
    is_covered = any(not nla_stack.is_strip(layer) for layer in covers)
    silent = []
    for track in reversed(animation.nla_tracks[:]):
        silent += [strip for strip in track.strips if is_covered or track.mute or strip.mute]
        is_covered |= any(strip in covers for strip in track.strips)
    return silent


def _hides_all_beneath(layer: nla_stack.Layer) -> bool:
    extrapolation = layer.extrapolation if nla_stack.is_strip(layer) else layer.action_extrapolation
    is_source = has_property(layer.action, EDITS_KEY)
    return is_source and extrapolation == "HOLD" and not nla_stack.adds(layer)


def _scene_frame(layer: nla_stack.Layer, action_frame: float) -> float:
    """Return the frame of the scene in which a layer plays a frame of its action."""
    if nla_stack.is_strip(layer):
        return float(layer.frame_start + (action_frame - layer.action_frame_start) * layer.scale)
    return action_frame


def _with_details(cue: FaceCue) -> FaceCue:
    """Add to a source's cue the weights of its expression, or the mouth shapes of its words."""
    rate = frame_rate()
    length = cue["last"] - cue["first"]
    if cue["kind"] == "emote":
        expression = preset("expressions", cue["word"])
        weights = {name: weight * cue["amount"] for name, weight in expression.items()}
        attack = min(_ATTACK * rate, length / 3)
        release = min(_RELEASE * rate, length / 3)
        return cue | {"weights": weights, "attack": attack, "release": release}
    if cue["kind"] == "say":
        speech = spoken(cue["word"])
        length = length or speech.times[-1] * rate  # A cue of no length goes at its natural pace.
        return cue | {"speech": speech, "last": cue["first"] + length}
    return cue
