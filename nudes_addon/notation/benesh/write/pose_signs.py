"""Writes a dancer's pose as signs."""

from dataclasses import replace

import numpy as np

from ....choreography.styles import Style
from ....geometry.arrays import Floats, length, unit
from ....geometry.rotations import Y, about, angle_between, trunk_angles, trunk_turn
from ....motion.poses.dancer import Dancer
from ....motion.poses.segments import Poses
from ....motion.poses.two_bone_ik import Limb
from ..model import FACINGS, STANCES, LimbSigns, Place, Position
from ..read.signs import UTMOST
from ..stave import LimbStave

_MOVED = np.radians(2)
_LEVEL = 0.1  # of a link's length, from the body's plane
_BENT = np.radians(12)
_ON_THE_FLOOR = 0.03  # in lengths of the leg


def notated(dancer: Dancer, posed: Floats, danced: Floats, was: Position, style: Style) -> Position:
    """Of orientations by part. What is still as it was `danced` keeps the signs that it had."""
    poses = _poses(dancer, posed)

    def moved(parts: list[int], against: int | None) -> bool:
        first, second = (
            e[parts] if against is None else e[against].T @ e[parts] for e in (posed, danced)
        )
        return bool(angle_between(first, second).max() > _MOVED)

    pelvis, chest, head = (dancer.part(role) for role in ("pelvis", "chest", "head"))
    shoulders, facing = dancer.part("shldrs"), was.facing
    turn = about(Y, FACINGS.index(facing) * np.pi / 4)
    trunk, limbs = dict(was.trunk), dict(was.limbs)
    if moved([pelvis], None):
        eighths = round(np.arctan2(-posed[pelvis][2, 0], posed[pelvis][0, 0]) / (np.pi / 4))
        facing, turn = FACINGS[eighths % 8], about(Y, eighths * np.pi / 4)
        trunk["pelvis"] = trunk_degrees(turn.T @ posed[pelvis])
    if moved([pelvis], None) or moved([chest], pelvis):
        below = posed[pelvis] if moved([pelvis], None) else turn @ _turned(trunk["pelvis"])
        trunk["torso"] = trunk_degrees(below.T @ posed[chest])
    if moved([head], chest):
        trunk["head"] = trunk_degrees(posed[chest].T @ posed[head])
    for name, arm in zip(("larm", "rarm"), dancer.arms, strict=True):
        if moved(list(arm.parts[:2]), shoulders):
            straight = np.radians(style.rounding[0]) + _BENT
            limbs[name] = _gesture(
                dancer, arm, poses, posed[shoulders], straight, style.shoulder_rhythm
            )
    turned = about(Y, (FACINGS.index(facing) - FACINGS.index(was.facing)) * np.pi / 4)
    floor = poses.lowest(dancer.feet[0].parts + dancer.feet[1].parts)[0]
    for side, (name, leg) in enumerate(zip(("lleg", "rleg"), dancer.legs, strict=True)):
        parts = list(leg.parts)
        if angle_between(posed[parts], turned @ danced[parts]).max() > _MOVED:
            is_down = (
                poses.lowest(dancer.feet[side].parts)[0] - floor < _ON_THE_FLOOR * dancer.leg_length
            )
            limbs[name] = _leg(dancer, side, poses, turn, is_down)
    trunk = {part: within_reach(part, degrees) for part, degrees in trunk.items()}
    return Position(limbs, trunk, facing, was.turnout)


def within_reach(part: str, degrees: tuple[float, ...]) -> tuple[float, ...]:
    """A tracker that loses a marker records turns which the reader would take for slips."""
    most = UTMOST.get(part, {})
    bounds = np.array([most.get(move, 180) for move in ("turn", "tilt", "bend")])
    return tuple(np.clip(degrees, -bounds, bounds).tolist())


def _poses(dancer: Dancer, posed: Floats) -> Poses:
    poses = Poses(dancer.segments)
    for part in dancer.segments:
        poses.place(part, posed[part][None])
    return poses


def _turned(degrees: tuple[float, ...]) -> Floats:
    result: Floats = trunk_turn(np.radians([degrees]))[0]
    return result


def trunk_degrees(turn: Floats) -> tuple[float, ...]:
    """Turn, tilt and bend, to the degree."""
    return tuple((np.degrees(trunk_angles(turn)).round() + 0.0).tolist())


def _links(limb: Limb, poses: Poses, frame: Floats) -> Floats:
    """Their unit directions."""
    return unit(np.diff([poses.joints[part][0] for part in limb.parts], axis=0) @ frame)


def _bend(links: Floats) -> float:
    return float(np.arccos(np.clip(links[0] @ links[1], -1, 1)))


def _place(stave: LimbStave, vector: Floats, reach: float) -> Place:
    depth = int(np.sign(vector[2])) if abs(vector[2]) > _LEVEL * reach else 0
    x, y = stave.places((stave.root + vector)[None])[0].tolist()
    return Place(depth, round(x, 2), round(y, 2))


def _gesture(
    dancer: Dancer,
    limb: Limb,
    poses: Poses,
    frame: Floats,
    straight: float,
    shoulder_rhythm: float = 0.0,
) -> LimbSigns:
    stave, links = LimbStave.of(dancer, limb, shoulder_rhythm), _links(limb, poses, frame)
    shift = stave.root_shifts(links[:1])[0] * (1, 1, 0)
    joint, end = np.cumsum(links * stave.lengths[:, None], axis=0)
    if _bend(links) < straight:
        return LimbSigns(
            _place(stave, shift + unit(end) * stave.lengths.sum(), stave.lengths.sum())
        )
    # The end's depth is told against its joint, for that is how it is read.
    place = _place(stave, shift + end, stave.lengths[1])
    place = place._replace(depth=int(np.sign(links[1, 2])) if place.depth else 0)
    return LimbSigns(place, _place(stave, shift + joint, stave.lengths[0]))


def _leg(dancer: Dancer, side: int, poses: Poses, turn: Floats, is_down: bool) -> LimbSigns:
    leg, foot = dancer.legs[side], dancer.feet[side]
    stave, links = LimbStave.of(dancer, leg), _links(leg, poses, turn)
    toward_tip = -(poses.turns[foot.part][0] @ foot.declared.T)[:, 1]
    signs = _gesture(dancer, leg, poses, turn, _BENT)
    assert signs.end
    if not is_down:
        is_flexed = bool(toward_tip @ turn @ links[1] < 0.1)
        return replace(signs, end=signs.end._replace(y=max(signs.end.y, 0.15)), flexed=is_flexed)
    ankle = (links * leg.lengths[:, None]).sum(axis=0)
    pitch = np.degrees(np.arcsin(np.clip(-toward_tip[1], -1, 1)))
    is_tendu = toward_tip @ turn @ links[1] > 0.9
    stance = "pointe" if pitch > 75 or is_tendu else "demi" if pitch > 25 else "flat"
    end = _place(stave, ankle, float(length(ankle)))._replace(y=STANCES[stance])
    if signs.joint is None:
        return LimbSigns(end)
    # Over a planted foot, a knee is read by the lean of its shin.
    knee = ankle * (1, 0, 0) + (foot.flat_ankle[1] - stave.root[1]) * Y - links[1] * leg.lengths[1]
    return LimbSigns(
        end, _place(stave, knee, 5 * leg.lengths[1] * (abs(knee[0] - ankle[0]) > abs(knee[2])))
    )
