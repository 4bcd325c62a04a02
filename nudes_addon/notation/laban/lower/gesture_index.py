"""Looks up the gestures near a sign, since what a sign leaves unsaid depends on its neighbours."""

from bisect import bisect_left, bisect_right, insort
from collections import defaultdict

from ....choreography.parts import Part
from ..model import Sign

# The kinds of sign that give a part a new direction, and all the kinds that move a part.
_AIMING = ("points", "traces", "circles", "swings", "faces", "normal")
GESTURES = (*_AIMING, "moves", "draws", "twists", "rotates", "parallel", "bent", "curls")
_HOLDS = ("held", "fixed")

# Parts that move at the same joint share one list of signs, under the name on the right.
_SAME_JOINT = {
    "upper-arm": "arm",
    "fingers": "hand",
    "thigh": "leg",
    "toes": "foot",
    "torso": "chest",
    "shoulders": "chest",
    "face": "head",
}
# A search for overlapping signs looks at only so many, which keeps it quick in a long score.
_SIGNS_BEFORE_END = 4
_SIGNS_EITHER_SIDE = 3


class GestureIndex:
    """One staff's gestures and holds, by the joint that they move. The signs must be in order."""

    def __init__(self, signs: list[Sign]) -> None:
        self._signs: dict[Part, list[Sign]] = defaultdict(list)
        self._beats: dict[Part, list[float]] = defaultdict(list)
        self._leg_beats: dict[int, list[float]] = defaultdict(list)
        self._with_torso: dict[float, list[Sign]] = defaultdict(list)
        for sign in signs:
            if sign.kind in (*GESTURES, *_HOLDS):
                joint = _joint_of(sign.part)
                self._signs[joint].append(sign)
                self._beats[joint].append(sign.beat)
            if sign.kind in ("step", "releases", *_AIMING) and sign.part.limb.name == "leg":
                insort(self._leg_beats[sign.part.side], sign.beat - (sign.swing or 0))
            if "with-torso" in sign.words:
                self._with_torso[sign.beat].append(sign)

    def is_occupied(self, part: Part, during: Sign) -> bool:
        """Whether a part is held, or has a gesture of its own, during another sign."""
        recent = self._recent(part, during)
        if recent and recent[-1].kind in _HOLDS:
            return True
        return any(sign.kind in GESTURES and sign.overlaps(during) > 0 for sign in recent)

    def is_contracting(self, part: Part, during: Sign) -> bool:
        """Whether a part has a `bent` sign of its own during another sign."""
        recent = self._recent(part, during)
        return any(sign.kind == "bent" and sign.overlaps(during) > 0 for sign in recent)

    def arrival(self, part: Part, beat: float) -> float:
        """Returns the beat by which a part has ended all the signs that it began by this beat."""
        joint = _joint_of(part)
        index = bisect_left(self._beats[joint], beat)
        first = max(index - _SIGNS_EITHER_SIDE, 0)
        nearby = self._signs[joint][first : index + _SIGNS_EITHER_SIDE]
        return max([beat, *(sign.end for sign in nearby if sign.beat <= beat)])

    def next_aim(self, part: Part, beat: float) -> float | None:
        """Returns the first later beat on which a part is given a new direction, or is `held`."""
        joint = _joint_of(part)
        signs = self._signs[joint]
        for index in range(bisect_right(self._beats[joint], beat), len(signs)):
            if signs[index].kind in (*_AIMING, "held"):
                return signs[index].beat
        return None

    def next_leg_movement(self, side: int, beat: float) -> float | None:
        """Returns the first later beat on which a leg steps, is aimed anew, or releases a touch."""
        beats = self._leg_beats[side]
        index = bisect_right(beats, beat)
        return beats[index] if index < len(beats) else None

    def with_torso(self, beat: float) -> list[Sign]:
        """Returns the signs that begin on this beat, and take the torso along."""
        return self._with_torso.get(beat, [])

    def _recent(self, part: Part, during: Sign) -> list[Sign]:
        """Returns a part's last few signs that begin before `during` ends, other than that one."""
        joint = _joint_of(part)
        stop = bisect_left(self._beats[joint], during.end)
        signs = self._signs[joint][max(stop - _SIGNS_BEFORE_END, 0) : stop]
        return [sign for sign in signs if sign is not during]


def _joint_of(part: Part) -> Part:
    return Part(_SAME_JOINT.get(part.name, part.name), part.side)
