"""Lowers the signs for parts of the body, with all that they leave unsaid."""

import math
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from ....choreography.contacts import TOUCH, Contact
from ....choreography.goals import (
    STANDARD,
    Contraction,
    Direction,
    Facing,
    Goal,
    Path,
    Revolution,
    SpaceHold,
    vector_of,
)
from ....choreography.parts import ARM_PARTS, FLOOR, Part
from ....choreography.spans import Span
from ....geometry.arrays import Floats, unit
from ....geometry.rotations import Y, Z
from ..model import PLACE, Sign, Way
from ..vocabulary import AXES, SOLES
from .clock import Clock

_AIMING = ("points", "traces", "circles", "swings", "faces", "normal")
GESTURES = (*_AIMING, "moves", "draws", "twists", "rotates", "parallel", "bent")
_SAME_LINK = {"upper-arm": "arm", "fingers": "hand", "thigh": "leg", "toes": "foot"}
_SAME_LINK |= dict.fromkeys(("torso", "shoulders"), "chest") | {"face": "head"}
_FREE_TWIST = 45.0
_STROKE = 0.3  # metres
_DEGREE = math.radians(30)  # of contraction
_PINNED, _TAKEN_ALONG = 0.3, 0.42  # tangents
_TOUCHING = {"toe": -74, "ball": -74, "heel": -72, "sole": -76}  # a leg's elevation
_FOLDED = {"arm": (Way(0, -15), 5.0), "leg": (Way(0, -80), 4.4)}  # place middle
_LOWERING = {1: 0.0, 0: -0.55, -1: -1.0}  # of the centre of weight, by level
_CHEST, _WEIGHT = Part("chest"), Part("weight")


def gestures_of(signs: list[Sign], clock: Clock, end: float) -> tuple[list[Goal], list[Contact]]:
    """And the touches of the floor. The signs are in order."""
    lowering = _Lowering(signs, clock, end)
    return [each for sign in signs for each in lowering.of(sign)], lowering.contacts


def _link(part: Part) -> Part:
    return part._replace(name=_SAME_LINK.get(part.name, part.name))


def _bend(degrees: float | None) -> float | None:
    return max(degrees * _DEGREE, 0.0) if degrees else None


class _Lowering:
    def __init__(self, signs: list[Sign], clock: Clock, end: float) -> None:
        self.clock, self.end, self.contacts = clock, end, list[Contact]()
        self.by_link: dict[Part, list[Sign]] = defaultdict(list)
        self.by_leg: dict[int, list[float]] = defaultdict(list)
        self.along: dict[float, list[Sign]] = defaultdict(list)
        self.is_taken_along = False
        for sign in signs:
            if sign.kind in (*GESTURES, "held", "fixed"):
                self.by_link[_link(sign.part)].append(sign)
            if sign.kind in ("step", "releases", *_AIMING) and sign.part.limb.name == "leg":
                self.by_leg[sign.part.side].append(sign.beat)
            if "with-torso" in sign.words:
                self.along[sign.beat].append(sign)
        self.beats = {link: [sign.beat for sign in own] for link, own in self.by_link.items()}

    def of(self, sign: Sign) -> Iterator[Goal]:
        if sign.kind not in (*GESTURES, "fixed"):
            return
        kind, part, span = sign.kind, sign.part, self.clock.span(sign)
        axes = next((AXES[word] for word in sign.words if word in AXES), STANDARD)
        vectors = np.array([way.vector for way in sign.ways])
        if kind == "points":
            yield from self._pointing(sign, span, axes)
        elif kind == "fixed":
            yield self._fixed(sign)
        elif kind == "normal":
            yield from self._normal(part, span)
        elif kind == "bent":
            yield Contraction(
                part.limb if part.name in ("upper-arm", "thigh") else part, span, _bend(sign.amount)
            )
        elif kind == "faces":
            yield Facing(part, span, vector_of(vectors[0]), axes)
        elif kind in ("moves", "draws", "traces"):
            size = (
                1 if kind == "traces" else 1000 * (_STROKE if sign.amount is None else sign.amount)
            )
            is_one = kind == "moves"
            yield (
                Direction(part, span, vector_of(size * vectors[0]), axes, True)
                if is_one
                else Path(part, span, tuple(map(vector_of, size * vectors)), axes, kind == "draws")
            )
        else:
            yield self._revolution(sign, span, axes)

    def _revolution(self, sign: Sign, span: Span, axes: str) -> Revolution:
        free = _FREE_TWIST * (("right" in sign.words) - ("left" in sign.words))
        angle = math.radians(free if sign.amount is None else sign.amount)
        if sign.ways:
            vector = vector_of(sign.ways[0].vector)
            axis, toward = (vector, None) if sign.kind == "circles" else (None, vector)
            return Revolution(sign.part, span, angle, axis, toward, axes)
        is_from_neutral = sign.kind == "parallel" or "from-neutral" in sign.words
        return Revolution(
            sign.part, span, angle, None, None, axes, sign.kind != "rotates", is_from_neutral
        )

    def _normal(self, part: Part, span: Span) -> Iterator[Goal]:
        yield Direction(part, span, None)
        yield Revolution(part, span, 0.0, is_twist=True, is_from_neutral=True)
        if part.name == "torso":
            yield Revolution(part, span, 0.0, is_from_neutral=True)
        if part.name in ("arm", "leg"):
            yield Contraction(part, span, None)
            yield from (Direction(Part(name, part.side), span, None) for name in _ends(part))

    def _fixed(self, sign: Sign) -> SpaceHold:
        """From the end of any movement that it is in, until the part's next one."""
        part = sign.part._replace(name="hand") if sign.part.name == "palm" else sign.part
        own = self.by_link[_link(part)]
        after = bisect_left(self.beats.get(_link(part), []), sign.beat)
        start = max(
            [
                sign.beat,
                0.0,
                *(
                    each.end
                    for each in own[max(after - 3, 0) : after + 3]
                    if each.beat <= sign.beat
                ),
            ]
        )
        later = (
            own[n]
            for n in range(after, len(own))
            if own[n].beat > sign.beat and own[n].kind in (*_AIMING, "held")
        )
        end = max(next((each.beat for each in later), self.end + 100), start)
        return SpaceHold(part, Span(start, end, sign.line))

    def _is_kept(self, part: Part, during: Sign, kinds: tuple[str, ...] = GESTURES) -> bool:
        """Whether it has a sign of its own at that time, or is held."""
        own, last = self.by_link.get(part, []), bisect_left(self.beats.get(part, []), during.end)
        recent = [each for each in own[max(last - 4, 0) : last] if each is not during]
        is_held = bool(recent) and recent[-1].kind in ("held", "fixed") and kinds is GESTURES
        return is_held or any(each.kind in kinds and each.overlaps(during) > 0 for each in recent)

    def _pointing(self, sign: Sign, span: Span, axes: str) -> Iterator[Goal]:
        part, (way,), degrees = sign.part, sign.ways, sign.amount
        is_implied = way == PLACE or any(word in SOLES for word in sign.words)
        if way == PLACE and part.name in _FOLDED:
            way, degrees = _FOLDED[part.name][0], degrees or _FOLDED[part.name][1]
        if contact := next((word for word in sign.words if word in SOLES), ""):
            way = way if way.azimuth is None else way._replace(elevation=_TOUCHING[contact])
        vector = way.vector + _PINNED * Way(sign.pin).vector
        if part == _WEIGHT:
            yield Direction(
                part, span, vector_of(Way(way.azimuth).vector + _LOWERING[way.level] * Y)
            )
            return
        is_rigid, is_whole = "rigid" in sign.words, part.name in ("arm", "leg")
        lower = Part("forearm" if part.name == "arm" else "shin", part.side)
        if is_whole and self._is_kept(lower, sign, GESTURES if degrees is None else ()):
            part = part._replace(name="upper-arm" if part.name == "arm" else "thigh")
            is_whole = False
        is_rigid |= part.name == "upper-arm" and self._is_kept(lower, sign)
        line = vector_of(unit(vector)) if vector.any() else None
        yield Direction(part, span, line, axes, is_rigid=is_rigid, is_implied=is_implied)
        if degrees is not None or (is_whole and not self._is_kept(part, sign, ("bent",))):
            yield Contraction(
                part.limb if part.name in ("upper-arm", "thigh") else part, span, _bend(degrees)
            )
        if sign.part.name in ("arm", "leg") and "rigid" not in sign.words:
            ends = (Part(name, part.side) for name in _ends(part))
            yield from (
                Direction(end, span, None)
                for end in ends
                if not (contact or self._is_kept(end, sign))
            )
        if contact:
            yield from self._touching(sign, span, contact, way)
        if sign.part.name == "arm":
            yield from self._taking_along(sign, span)

    def _touching(self, sign: Sign, span: Span, contact: str, way: Way) -> Iterator[Goal]:
        foot, beats = Part("foot", sign.part.side), self.by_leg[sign.part.side]
        later = beats[(first := bisect_right(beats, sign.beat)) : first + 1]
        last = max(later[0], span.end) if later else math.inf
        self.contacts.append(Contact(foot, Span(span.end, last, sign.line), TOUCH, FLOOR))
        if contact in ("toe", "ball"):
            yield Direction(foot, span, vector_of(unit(way.vector - 0.3 * Y + 0.1 * Z)))
            return
        yield Direction(
            foot, span, vector_of(unit(np.array([0.3 * foot.side, 0.55 * (contact == "heel"), 1])))
        )
        # A flat foot reaches the floor only if the other knee gives.
        yield Direction(_WEIGHT, span, (0.0, -0.34, 0.0))
        if later:
            yield Direction(_WEIGHT, Span(last, last + 1), None)

    def _taking_along(self, sign: Sign, span: Span) -> Iterator[Goal]:
        """The chest leans after the arms, or twists between two that go opposite ways."""
        arms = self.along.get(sign.beat, [])
        if (arms and arms[0] is not sign) or not (arms or self.is_taken_along):
            return
        self.is_taken_along = bool(arms)
        ways: list[Floats] = [Way(each.ways[0].azimuth).vector for each in arms]
        lean: Floats = _TAKEN_ALONG * sum(ways, np.zeros(3)) / max(len(ways), 1)
        twist = -0.33 * sum(each.part.side * way[2] for each, way in zip(arms, ways, strict=True))
        yield Direction(_CHEST, span, vector_of(unit(lean + Y)))
        yield Revolution(_CHEST, span, float(twist), is_twist=True, is_from_neutral=True)


def _ends(part: Part) -> tuple[str, ...]:
    return ("hand", "palm") if part.name in ARM_PARTS else ("foot",)
