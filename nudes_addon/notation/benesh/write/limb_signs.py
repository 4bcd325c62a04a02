"""Finds the simplest signs that put a limb in a pose.

Many ways to write each pose are tried, from the plainest to the most exact. They are lowered just
as a score's signs are, so the one that is chosen is known to dance as it should.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import product

import numpy as np

from ....bundled import presets
from ....choreography.styles import Style
from ....files import read_text
from ....geometry.arrays import Flags, Floats, apply, cross, degrees_between, unit
from ....geometry.rotations import Y, Z, about
from ....motion.poses.dancer import Dancer
from ....motion.poses.two_bone_ik import Angles, Limb
from ...text.words import Reporter
from ..lower.arms import ARMS, arm_keys
from ..lower.keys import ArmKeys, Touches
from ..lower.legs import LEGS, leg_keys
from ..lower.sign_warnings import SignWarnings
from ..model import LIFTED, LIMBS, PALMS, STANCES, UNWRITTEN, LimbSigns, Place
from ..read.carry_over import Carrier
from ..read.signs import read_position
from ..stave import LimbStave

_UNITS = (0.1, 0.05, 0.01)  # Stave spaces that a place is rounded to, from the roundest.
_LOWEST_IN_AIR = 0.15  # A foot that is written lower is on the floor, unless it is `lifted`.
_LOWEST_FOOT = -0.3
# Degrees.
_NAMED_ALLOWANCE = 1.5  # A named position is taken though it is so much farther out.
_WARNING_PENALTY = 30.0  # A sign that would get a warning counts as so much farther out.
_LEAST_BEND = 3.0
_EASY_ROLL = 25.0  # A limb that is rolled farther than this from the wanted one counts as out,
_ROLL_WEIGHT = 0.2  # by this share of the excess.
_LEAST_PALM_MISS = 25.0
_LEAST_WRIST_MISS = 12.0
_WRIST_UNIT = 5


@cache
def named_arms() -> dict[str, tuple[LimbSigns | None, ...]]:
    """Returns the left and the right arm's signs in each position that is for the arms alone."""
    named = {}
    arm_parts = {part for arm in ARMS for part in LIMBS[arm]}
    for name, path in presets("positions", ".ben").items():
        signs = read_position(read_text(path), str(path))
        for is_mirrored in (False, True) if signs.values.keys() <= arm_parts else ():
            carrier = Carrier(Reporter(""))
            carrier.apply(signs.called(1, is_mirrored))
            limbs = (carrier.position.limbs[arm] for arm in ARMS)
            named[name + " mirror" * is_mirrored] = tuple(e if e.line else None for e in limbs)
    return named


class _Faults(SignWarnings):
    """Gathers the signs that would get a warning, and gives none."""

    def __init__(self, count: int) -> None:
        super().__init__([], [], Reporter(""))
        self.is_faulty = np.zeros(count, dtype=bool)

    def _warn_where(self, signs: list[LimbSigns], is_faulty: Flags, template: str) -> None:
        self.is_faulty |= is_faulty


class _Chooser:
    """What arms and legs share. `lines` are the wanted directions of both links, (poses, 2, 3)."""

    def __init__(self, limb: Limb, stave: LimbStave, lines: Floats, precision: float) -> None:
        self.limb = limb
        self.stave = stave
        self.lines = lines
        self.precision = precision

    def free_signs(self) -> Iterator[list[LimbSigns]]:
        """Yields ways to write all of the poses, with the hand or the foot alone first."""
        stave, lines = self.stave, self.lines
        shift = stave.root_shifts(lines[:, 0]) * (1, 1, 0)
        joint = stave.lengths[0] * lines[:, 0]
        end = joint + stave.lengths[1] * lines[:, 1]
        straight = unit(end) * stave.lengths.sum()
        for size, is_level in product(_UNITS, (True, False)):
            yield list(map(LimbSigns, self._places(shift + straight, end, is_level, size)))
        for size, is_end_level, is_joint_level in product(_UNITS, (True, False), (True, False)):
            # The depth of a hand or a foot is told against its joint, for that is how it is read.
            ends = self._places(shift + end, lines[:, 1], is_end_level, size)
            yield list(
                map(LimbSigns, ends, self._places(shift + joint, joint, is_joint_level, size))
            )

    def touching_signs(self, onward: float) -> Iterator[list[LimbSigns]]:
        """Yields ways to write them as contacts, which are made so far past the limb's end."""
        upper, lower = self.limb.lengths
        joint = upper * self.lines[:, 0]
        end = joint + (lower + onward) * self.lines[:, 1]
        joints = self._places(joint, joint, False, _UNITS[1])
        for has_joint, size, depth in product((False, True), _UNITS, (0, 1, -1)):
            ends = [place._replace(depth=depth) for place in self._places(end, end, True, size)]
            pairs = zip(ends, joints, strict=True)
            yield [LimbSigns(e, place if has_joint else None, contact=True) for e, place in pairs]

    def _places(self, vectors: Floats, toward: Floats, is_level: bool, size: float) -> list[Place]:
        depths = np.sign(toward[:, 2]).astype(int) * (not is_level)
        places = ((self.stave.places(self.stave.root + vectors) / size).round() * size).round(2) + 0
        return [
            Place(depth, *xy) for depth, xy in zip(depths.tolist(), places.tolist(), strict=True)
        ]

    def best(self, angles: Angles, faults: _Faults, allowances: Floats | float = 0.0) -> list[int]:
        """Returns, for each pose, the row of its first way that is near enough, or its nearest."""
        count = len(self.lines)
        frames = self.limb.frames(angles)
        reached = -np.stack([each[:, :, 1] for each in frames], axis=1)
        misses = degrees_between(reached.reshape(-1, count, 2, 3), self.lines).mean(axis=2)
        # A slight bend to the wrong side is near in its lines, but wrings the whole limb round.
        wanted = unit(self.limb.hinge.front * cross(self.lines[:, 0], self.lines[:, 1]))
        rolls = degrees_between(frames[0][:, :, 0].reshape(-1, count, 3), wanted)
        is_bent = (np.degrees(angles.bend) > _LEAST_BEND).reshape(-1, count)
        misses += _ROLL_WEIGHT * (rolls - _EASY_ROLL).clip(0) * is_bent
        misses += _WARNING_PENALTY * faults.is_faulty.reshape(-1, count) - allowances
        ways = np.maximum(misses, self.precision).argmin(axis=0)
        rows: list[int] = (ways * count + np.arange(count)).tolist()
        return rows


def arm_signs(
    dancer: Dancer,
    style: Style,
    arm: Limb,
    lines: Floats,
    hands: Floats,
    precision: float,
) -> list[LimbSigns]:
    """Returns the signs for an arm's free poses, which are against the chest.

    `hands` are the hand's frames, (poses, 3, 3).
    """
    style = style.for_signed_arms()
    chooser = _Chooser(arm, LimbStave.of(dancer, arm, style.shoulder_rhythm), lines, precision)
    own = (pair[arm.side > 0] for pair in named_arms().values())
    named = list(dict.fromkeys(e for e in own if e and not (e.contact or e.palm)))
    ways = [*([each] * len(lines) for each in named), *chooser.free_signs()]
    allowances = _NAMED_ALLOWANCE * (np.arange(len(ways)) < len(named))[:, None]

    def chosen(palms: Sequence[str]) -> tuple[list[LimbSigns], ArmKeys, list[int]]:
        signs = [
            replace(each, palm=palm) if palm else each
            for way in ways
            for each, palm in zip(way, palms, strict=True)
        ]
        keys = arm_keys(dancer, arm, signs, style, faults := _Faults(len(signs)))
        rows = chooser.best(keys.angles, faults, allowances)
        return [signs[row] for row in rows], keys, rows

    signs, keys, rows = chosen([""] * len(lines))
    wanted_palms = -arm.side * hands[:, :, 0]
    forearms = arm.frames(keys.angles.only(np.array(rows)))[1]
    usual_hands = forearms @ about(Y, arm.side * keys.twist[rows])
    usual_hands = usual_hands @ about(Z, -arm.side * _curls(arm, lines, hands))
    palm_misses = degrees_between(-arm.side * usual_hands[:, :, 0], wanted_palms)
    needs_palm = palm_misses > max(_LEAST_PALM_MISS, 5 * precision)
    if needs_palm.any():
        nearest = (wanted_palms @ (np.array([*PALMS.values()]) * (arm.side, 1, 1)).T).argmax(axis=1)
        signs, keys, rows = chosen(np.where(needs_palm, np.array([*PALMS])[nearest], "").tolist())

    curls = np.degrees(_curls(arm, lines, hands))
    needs_wrist = np.abs(curls - np.degrees(keys.curl[rows])) > max(
        _LEAST_WRIST_MISS, 3 * precision
    )
    wrists = (_WRIST_UNIT * (curls / _WRIST_UNIT).round() + 0.0).tolist()
    return [
        replace(each, wrist=wrist) if is_needed else each
        for each, wrist, is_needed in zip(signs, wrists, needs_wrist, strict=True)
    ]


def _curls(arm: Limb, lines: Floats, hands: Floats) -> Floats:
    """Returns the radians by which each wrist is flexed toward its palm."""
    curls: Floats = np.arcsin(
        (arm.side * apply(hands.swapaxes(1, 2), lines[:, 1])[:, 0]).clip(-1, 1)
    )
    return curls


def leg_signs(
    dancer: Dancer,
    leg: Limb,
    lines: Floats,
    turnouts: Floats,
    is_on_floor: Sequence[bool],
    precision: float,
) -> list[LimbSigns]:
    """Returns the signs for a leg's gestures, which are against the front."""
    chooser = _Chooser(leg, LimbStave.of(dancer, leg), lines, precision)
    signs = [
        _off_or_on_floor(each, is_touching)
        for way in chooser.free_signs()
        for each, is_touching in zip(way, is_on_floor, strict=True)
    ]
    angles, _, faults = _lowered_leg(dancer, leg, signs, np.resize(turnouts, len(signs)))
    return [signs[row] for row in chooser.best(angles, faults)]


def _off_or_on_floor(signs: LimbSigns, is_on_floor: bool) -> LimbSigns:
    assert signs.end
    if is_on_floor:
        return replace(signs, end=signs.end._replace(y=STANCES["pointe"]))
    if signs.end.y >= _LOWEST_IN_AIR:
        return signs
    return replace(signs, end=signs.end._replace(y=max(signs.end.y, _LOWEST_FOOT)), lift=LIFTED)


def _lowered_leg(
    dancer: Dancer, leg: Limb, signs: list[LimbSigns], turnouts: Floats
) -> tuple[Angles, Touches, _Faults]:
    foot = int(leg.side > 0)
    positions = [replace(UNWRITTEN, limbs=UNWRITTEN.limbs | {LEGS[foot]: each}) for each in signs]
    keys = leg_keys(dancer, positions, turnouts, faults := _Faults(len(signs)))[foot]
    return keys.angles, keys.touches, faults


def touching_signs(
    dancer: Dancer, style: Style, limb: Limb, lines: Floats, turnouts: Floats, precision: float
) -> tuple[list[LimbSigns], Touches]:
    """Returns the contact signs for poses in which a hand or a foot is on the dancer's own body.

    The places that those signs touch come with them.
    """
    is_arm = limb in dancer.arms
    stave = LimbStave.of(dancer, limb, style.shoulder_rhythm if is_arm else 0.0)
    chooser = _Chooser(limb, stave, lines, precision)
    onward = 0.0 if is_arm else -float(dancer.feet[0].pointed[1])
    signs = [each for way in chooser.touching_signs(onward) for each in way]
    if is_arm:
        keys = arm_keys(dancer, limb, signs, style.for_signed_arms(), faults := _Faults(len(signs)))
        angles, touches = keys.angles, keys.touches
    else:
        angles, touches, faults = _lowered_leg(dancer, limb, signs, np.resize(turnouts, len(signs)))
    rows = chooser.best(angles, faults)
    return [signs[row] for row in rows], Touches._make(array[rows] for array in touches)
