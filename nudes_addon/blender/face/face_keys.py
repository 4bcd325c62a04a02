"""Keys a face by the cues that its sources hold, and by those that were given to it directly."""

import math
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np

from ...engine.face.presets import preset
from ...engine.face.speech import Speech, spoken
from ...engine.face.timeline import MARGIN, Emotion, Look, Timeline
from ...motion.cues import FACE_KINDS
from ...problems import HandEditedError, NudesError, listed
from .. import stored
from ..animation.fcurves import Curve
from ..animation.playback import keyed_range
from ..rig.rig import Rig
from ..scenes import frame_rate
from ..sources.source import holders
from . import shape_keys
from .face_meshes import meshes_of
from .gaze import angles_for

_KEY, _WATCHED_KEY = "nudes_face_cues", "nudes_watched"
_MOST_FRAMES = 250_000
_ATTACK, _RELEASE = 0.3, 0.5  # seconds, for an emotion in a source


@dataclass
class Direction:
    """What was asked of a character itself. Each cue has a kind, a word, a first and a last."""

    cues: list[dict[str, Any]] = field(default_factory=list)
    blinks: bool = True
    name: str = ""  # that it first had, which times its blinks

    @classmethod
    def of(cls, owner: Any) -> "Direction":
        if _KEY not in owner:
            return cls(name=owner.name)
        data = stored.load(owner, _KEY)
        for number, watched in owner.get(_WATCHED_KEY, {}).items():
            data["cues"][int(number)]["object"] = watched
        return cls(data["cues"], data["blinks"], data["name"])

    def save(self, owner: Any) -> None:
        """Objects are held as such, so that they may be renamed."""
        plain = [cue | {"object": None} if "object" in cue else cue for cue in self.cues]
        stored.save(owner, asdict(Direction(plain, self.blinks, self.name)), _KEY)
        owner[_WATCHED_KEY] = {
            str(number): cue["object"] for number, cue in enumerate(self.cues) if cue.get("object")
        }


def key_face(rig: Rig) -> None:
    """By all its cues. A shape key whose keys were edited by hand is left as it is."""
    for mesh, curves in _curves(rig.object, Direction.of(rig.object)).items():
        shape_keys.write(mesh, curves, overwrite=False)


def check_cues(owner: Any, direction: Direction | None = None) -> None:
    """Fails as keying would for a missing preset or too long a span, but before any change."""
    cues = [*_source_cues(owner), *(direction or Direction.of(owner)).cues]
    _ends(owner, cues)
    for cue in cues:
        for shape in set(Speech(*cue["speech"]).shapes) if cue["kind"] == "say" else ():
            preset("mouths", shape)


def has_cues(owner: Any) -> bool:
    return bool(Direction.of(owner).cues)


def direct(owner: Any, direction: Direction, overwrite: bool) -> None:
    """Keeps the direction, and keys by it. Nothing changes if it fails."""
    planned = _curves(owner, direction)
    for mesh, curves in planned.items():
        if not overwrite and (names := shape_keys.in_the_way(mesh.data.shape_keys, curves)):
            raise HandEditedError(
                f"the keys of {listed(names, 'and', 3)} on {mesh.name!r} were edited by hand"
            )
    direction.save(owner)
    for mesh, curves in planned.items():
        shape_keys.write(mesh, curves, overwrite)


def _ends(owner: Any, cues: list[dict[str, Any]]) -> list[float]:
    """The frames at which the cues, the character's keys and what it watches begin and end."""
    ends = [cue[end] for cue in cues for end in ("first", "last")]
    ends += keyed_range(owner) or ()
    for watched in filter(None, (cue.get("object") for cue in cues)):
        ends += keyed_range(*filter(None, (watched, watched.parent))) or ()
    if ends and max(ends) - min(ends) > _MOST_FRAMES:
        raise NudesError(f"a face's animation would span over the limit of {_MOST_FRAMES:,} frames")
    return ends


def _curves(owner: Any, direction: Direction) -> dict[Any, dict[str, Curve]]:
    meshes, cues = meshes_of(owner), [*_source_cues(owner), *direction.cues]
    if not (meshes and (ends := _ends(owner, cues))):
        return {mesh: {} for mesh in meshes}
    rate = frame_rate()
    margin = MARGIN * rate + 1
    frames = np.arange(math.floor(min(ends) - margin), math.ceil(max(ends) + margin) + 1.0)
    timeline = Timeline(frames, rate)
    for cue in cues:
        _add(timeline, owner, cue)
    if direction.blinks and not any(map(shape_keys.blinks_by_hand, meshes)):
        timeline.blink_now_and_then(direction.name, min(ends), max(ends))
    weights = timeline.weights()
    return {mesh: shape_keys.curves_for(mesh, frames, weights) for mesh in meshes}


def _add(timeline: Timeline, owner: Any, cue: dict[str, Any]) -> None:
    first, last = cue["first"], cue["last"]
    if cue["kind"] == "emote":
        attack, release = cue["attack"], cue["release"]
        hold = last - first - attack - release
        timeline.emotions.append(Emotion(cue["weights"], first, attack, hold, release))
    elif cue["kind"] == "say":
        speech = Speech(*cue["speech"]).lasting((last - first) / timeline.rate)
        timeline.speeches.append((first, speech))
    elif cue["kind"] == "gaze":
        timeline.looks.append(Look(first, last, angles_for(owner, cue)))
    else:
        timeline.blinks.append(first)


def _source_cues(owner: Any) -> Iterator[dict[str, Any]]:
    """Of the action and the strips that play, in the form that a Direction's have."""
    animation = owner.animation_data
    tracks = animation.nla_tracks if animation else ()
    muted = [strip for track in tracks for strip in track.strips if track.mute or strip.mute]
    for holder in holders(owner):
        if holder not in muted and stored.is_ours(holder.action):
            for cue in stored.load(holder.action).get("cues", []):
                if cue["kind"] in FACE_KINDS:
                    ends = {end: _in_scene(holder, cue[end]) for end in ("first", "last")}
                    yield _completed(cue | ends)


def _in_scene(holder: Any, frame: float) -> float:
    if hasattr(holder, "action_frame_start"):
        return float(holder.frame_start + (frame - holder.action_frame_start) * holder.scale)
    return frame


def _completed(cue: dict[str, Any]) -> dict[str, Any]:
    rate, length = frame_rate(), cue["last"] - cue["first"]
    if cue["kind"] == "emote":
        weights = {n: w * cue["amount"] for n, w in preset("expressions", cue["word"]).items()}
        attack, release = (min(seconds * rate, length / 3) for seconds in (_ATTACK, _RELEASE))
        return cue | {"weights": weights, "attack": attack, "release": release}
    if cue["kind"] == "say":
        speech = spoken(cue["word"])
        return cue | {"speech": speech, "last": cue["first"] + (length or speech.times[-1] * rate)}
    return cue
